<scene version="3.0.0">
    <integrator type="path">
        <integer name="max_depth" value="8"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="40"/>
        <transform name="to_world">
            <lookat origin="5, 4, 9" target="0, 0.8, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="1280"/>
            <integer name="height" value="720"/>
        </film>
    </sensor>
    <emitter type="constant" id="sky">
        <rgb name="radiance" value="0.22, 0.25, 0.3"/>
    </emitter>
    <bsdf type="diffuse" id="grey">
        <rgb name="reflectance" value="0.5, 0.5, 0.5"/>
    </bsdf>
    <bsdf type="roughplastic" id="orange">
        <rgb name="diffuse_reflectance" value="0.8, 0.25, 0.05"/>
    </bsdf>
    <shape type="rectangle" id="lamp">
        <transform name="to_world">
            <lookat origin="-3, 6, 3" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="30, 28, 25"/>
        </emitter>
    </shape>
    <shape type="plane" id="ground">
        <vector name="normal" value="0, 1, 0"/>
        <ref id="grey"/>
    </shape>
    <shape type="sphere" id="ball">
        <transform name="to_world">
            <translate y="1"/>
        </transform>
        <ref id="orange"/>
    </shape>
</scene>
