<!-- A chequered floor under a soft light, which the examples of shapes share. -->
<scene version="3.0.0">
    <integrator type="path">
        <integer name="max_depth" value="12"/>
    </integrator>
    <shape type="plane" id="floor">
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <rgb name="color0" value="0.42, 0.41, 0.39"/>
                <rgb name="color1" value="0.3, 0.3, 0.3"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="rectangle" id="softbox">
        <transform name="to_world">
            <scale value="3.6"/>
            <lookat origin="-5, 7, 4" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="5.6, 5.2, 4.6"/>
        </emitter>
    </shape>
    <emitter type="constant" id="sky">
        <rgb name="radiance" value="0.26, 0.3, 0.38"/>
    </emitter>
</scene>
