<!-- The setting of a material's thumbnail. The last shape gets the material. -->
<scene version="3.0.0">
    <integrator type="path">
        <integer name="max_depth" value="6"/>
    </integrator>
    <sensor type="perspective">
        <float name="fov" value="25"/>
        <transform name="to_world">
            <lookat origin="0, 3.4, 5" target="0, 0.95, 0" up="0, 1, 0"/>
        </transform>
    </sensor>
    <emitter type="constant">
        <rgb name="radiance" value="0.45"/>
    </emitter>
    <shape type="rectangle">
        <transform name="to_world">
            <scale value="1.8"/>
            <lookat origin="-4, 6, 3" target="0, 1, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="8"/>
        </emitter>
    </shape>
    <shape type="rectangle">
        <transform name="to_world">
            <scale value="12"/>
            <rotate x="1" angle="-90"/>
        </transform>
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <rgb name="color0" value="0.1"/>
                <rgb name="color1" value="0.25"/>
                <transform name="to_uv">
                    <scale value="16"/>
                </transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="sphere">
        <transform name="to_world">
            <rotate x="1" angle="-90"/>
            <translate y="1"/>
        </transform>
    </shape>
</scene>
