<!-- Solid textures: a marble ball, a block of wood and a clouded ball. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="38"/>
        <transform name="to_world"><lookat origin="0, 4.2, 9" target="0, 0.8, 0" up="0, 1, 0"/></transform>
    </sensor>
    <emitter type="constant"><rgb name="radiance" value="0.35, 0.38, 0.45"/></emitter>
    <shape type="sphere">
        <point name="center" value="-5, 8, 6"/>
        <float name="radius" value="3"/>
        <emitter type="area"><rgb name="radiance" value="9, 8.2, 7"/></emitter>
    </shape>

    <shape type="sphere">
        <point name="center" value="-1.85, 1, 0.3"/>
        <bsdf type="roughplastic">
            <texture type="noise" name="diffuse_reflectance">
                <string name="pattern" value="marble"/>
                <rgb name="color0" value="0.88, 0.87, 0.83"/>
                <rgb name="color1" value="0.04, 0.1, 0.09"/>
                <float name="frequency" value="1.2"/>
                <float name="roughness" value="0.6"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="0.9"/><rotate y="1" angle="30"/><translate x="0.5" y="0.9" z="-0.7"/></transform>
        <bsdf type="roughplastic">
            <texture type="noise" name="diffuse_reflectance">
                <string name="pattern" value="wood"/>
                <rgb name="color0" value="0.7, 0.42, 0.18"/>
                <rgb name="color1" value="0.3, 0.11, 0.03"/>
                <float name="frequency" value="7"/>
                <transform name="to_world"><rotate x="1" z="0.5" angle="8"/><translate x="0.3" z="-0.5"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="sphere">
        <point name="center" value="1.9, 0.7, 1.3"/>
        <float name="radius" value="0.7"/>
        <bsdf type="diffuse">
            <texture type="noise" name="reflectance">
                <rgb name="color0" value="0.02, 0.12, 0.55"/>
                <rgb name="color1" value="0.9"/>
                <float name="frequency" value="2.5"/>
                <float name="turbulence" value="1.5"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="plane">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.3"/></bsdf>
    </shape>
</scene>
