<!-- A box after the one that Goral, Torrance, Greenberg and Battaile built at Cornell in 1984. -->
<scene version="3.0.0">
    <integrator type="path"/>
    <sensor type="perspective" id="camera">
        <float name="fov" value="38"/>
        <transform name="to_world">
            <lookat origin="0, 1, 3.9" target="0, 1, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="128"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="512"/>
            <integer name="height" value="512"/>
        </film>
    </sensor>

    <bsdf type="diffuse" id="white">
        <rgb name="reflectance" value="0.73, 0.71, 0.68"/>
    </bsdf>
    <bsdf type="diffuse" id="red">
        <rgb name="reflectance" value="0.63, 0.06, 0.05"/>
    </bsdf>
    <bsdf type="diffuse" id="green">
        <rgb name="reflectance" value="0.13, 0.45, 0.1"/>
    </bsdf>

    <shape type="rectangle" id="floor">
        <transform name="to_world">
            <rotate x="1" angle="-90"/>
        </transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="ceiling">
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="0, 2, 0"/>
        </transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="back-wall">
        <transform name="to_world">
            <translate value="0, 1, -1"/>
        </transform>
        <ref id="white"/>
    </shape>
    <shape type="rectangle" id="left-wall">
        <transform name="to_world">
            <rotate y="1" angle="90"/>
            <translate value="-1, 1, 0"/>
        </transform>
        <ref id="red"/>
    </shape>
    <shape type="rectangle" id="right-wall">
        <transform name="to_world">
            <rotate y="1" angle="-90"/>
            <translate value="1, 1, 0"/>
        </transform>
        <ref id="green"/>
    </shape>

    <shape type="cube" id="tall-block">
        <transform name="to_world">
            <scale value="0.3, 0.6, 0.3"/>
            <rotate y="1" angle="18"/>
            <translate value="-0.34, 0.6, -0.3"/>
        </transform>
        <ref id="white"/>
    </shape>
    <shape type="cube" id="short-block">
        <transform name="to_world">
            <scale value="0.3, 0.3, 0.3"/>
            <rotate y="1" angle="-17"/>
            <translate value="0.34, 0.3, 0.36"/>
        </transform>
        <ref id="white"/>
    </shape>

    <shape type="rectangle" id="lamp">
        <transform name="to_world">
            <scale value="0.24, 0.2, 1"/>
            <rotate x="1" angle="90"/>
            <translate value="0, 1.99, 0"/>
        </transform>
        <ref id="white"/>
        <emitter type="area">
            <rgb name="radiance" value="20, 15.5, 9.5"/>
        </emitter>
    </shape>
</scene>
