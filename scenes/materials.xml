<!-- Nine materials in a studio. -->
<scene version="3.0.0">
    <integrator type="path">
        <integer name="max_depth" value="16"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="35"/>
        <transform name="to_world">
            <lookat origin="0, 5.6, 9" target="0, 0.3, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="128"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="900"/>
            <integer name="height" value="460"/>
        </film>
    </sensor>

    <shape type="rectangle" id="key-light">
        <transform name="to_world">
            <scale value="3.2, 2.4, 1"/>
            <lookat origin="-5, 7, 4" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="7.5, 7, 6.2"/>
        </emitter>
    </shape>
    <shape type="rectangle" id="rim-light">
        <transform name="to_world">
            <scale value="1.5, 3, 1"/>
            <lookat origin="6, 4, -3" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="2.5, 3, 3.8"/>
        </emitter>
    </shape>
    <emitter type="constant" id="fill-light">
        <rgb name="radiance" value="0.2, 0.22, 0.26"/>
    </emitter>

    <shape type="plane" id="floor">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <rgb name="color0" value="0.16"/>
                <rgb name="color1" value="0.09"/>
                <transform name="to_uv">
                    <scale value="0.8, 0.8, 1"/>
                </transform>
            </texture>
        </bsdf>
    </shape>

    <shape type="sphere" id="chalk">
        <point name="center" value="-2.5, 0.5, -0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.75, 0.3, 0.16"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="plastic">
        <point name="center" value="-1.25, 0.5, -0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.03, 0.16, 0.55"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="gold">
        <point name="center" value="0, 0.5, -0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.15"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="marble">
        <point name="center" value="1.25, 0.5, -0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="plastic">
            <texture type="noise" name="diffuse_reflectance">
                <string name="pattern" value="marble"/>
                <rgb name="color0" value="0.85, 0.84, 0.8"/>
                <rgb name="color1" value="0.08, 0.14, 0.13"/>
                <float name="frequency" value="1.8"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="sphere" id="mirror">
        <point name="center" value="2.5, 0.5, -0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="conductor">
            <string name="material" value="Ag"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="frosted-glass">
        <point name="center" value="-1.875, 0.5, 0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughdielectric">
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.15"/>
            <rgb name="specular_transmittance" value="0.7, 0.95, 0.85"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="lacquer">
        <point name="center" value="-0.625, 0.5, 0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="principled">
            <rgb name="base_color" value="0.55, 0.015, 0.02"/>
            <float name="metallic" value="0.6"/>
            <float name="roughness" value="0.45"/>
            <float name="clearcoat" value="1"/>
            <float name="clearcoat_gloss" value="0.9"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="glass">
        <point name="center" value="0.625, 0.5, 0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="dielectric"/>
    </shape>
    <shape type="sphere" id="brushed-copper">
        <point name="center" value="1.875, 0.5, 0.9"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughconductor">
            <string name="material" value="Cu"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha_u" value="0.05"/>
            <float name="alpha_v" value="0.3"/>
        </bsdf>
    </shape>
</scene>
