<scene version="3.0.0">
    <default name="integrator" value="path"/>
    <default name="pixels" value="rgb"/>
    <default name="red" value="0.8"/>

    <integrator type="$integrator"/>
    <sensor type="perspective">
        <float name="fov" value="40"/>
        <transform name="to_world"><lookat origin="0, 1, 7" target="0, 1, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="16"/></sampler>
        <film type="hdrfilm">
            <integer name="width" value="49"/>
            <integer name="height" value="33"/>
            <string name="pixel_format" value="$pixels"/>
        </film>
    </sensor>

    <bsdf type="diffuse" id="paint"><rgb name="reflectance" value="$red, 0.2, 0.1"/></bsdf>
    <shape type="sphere" id="ball">
        <point name="center" value="0, 1, 0"/>
        <ref id="paint"/>
    </shape>
    <shape type="sphere" id="marble">
        <float name="radius" value="0.3"/>
        <animation name="to_world">
            <transform time="0"><translate x="-1.8" y="0.3"/></transform>
            <transform time="4"><translate x="-1.8" y="2"/></transform>
        </animation>
    </shape>
    <shape type="obj">
        <string name="filename" value="floor.obj"/>
    </shape>
    <shape type="sphere" id="lamp">
        <point name="center" value="3, 5, 2"/>
        <float name="radius" value="1.5"/>
        <emitter type="area"><rgb name="radiance" value="12"/></emitter>
    </shape>
</scene>
