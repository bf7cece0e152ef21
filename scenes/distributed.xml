<!-- Distributed ray tracing (Cook, Porter and Carpenter 1984): a wide lamp gives soft shadows, rough surfaces
     give glossy reflection and refraction, and a lens gives depth of field. -D aperture=0 makes everything sharp. -->
<scene version="3.0.0">
    <default name="aperture" value="0.13"/>

    <integrator type="whitted">
        <rgb name="ambient" value="0.14"/>
        <rgb name="background" value="0.32, 0.38, 0.48"/>
    </integrator>
    <sensor type="thinlens" id="camera">
        <float name="fov" value="36"/>
        <float name="aperture_radius" value="$aperture"/>
        <float name="focus_distance" value="6.9"/>
        <transform name="to_world">
            <lookat origin="0, 1.9, 7" target="0, 0.45, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="128"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="800"/>
            <integer name="height" value="450"/>
        </film>
    </sensor>
    <shape type="rectangle" id="lamp">
        <transform name="to_world">
            <scale value="1.3, 1.3, 1"/>
            <lookat origin="-4, 6, 2.5" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="30, 28, 24"/>
        </emitter>
    </shape>

    <shape type="plane" id="floor">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="roughplastic">
            <texture type="checkerboard" name="diffuse_reflectance">
                <rgb name="color0" value="0.7, 0.68, 0.62"/>
                <rgb name="color1" value="0.09, 0.1, 0.12"/>
                <transform name="to_uv">
                    <scale value="0.7, 0.7, 1"/>
                </transform>
            </texture>
            <float name="alpha" value="0.07"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="gold">
        <point name="center" value="0, 0.6, 0"/>
        <float name="radius" value="0.6"/>
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <float name="alpha" value="0.09"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="frosted-glass">
        <point name="center" value="1.4, 0.5, 0.3"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughdielectric">
            <float name="alpha" value="0.06"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="near">
        <point name="center" value="-1.05, 0.35, 2.5"/>
        <float name="radius" value="0.35"/>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.7, 0.03, 0.02"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="middle">
        <point name="center" value="-1.6, 0.5, -1"/>
        <float name="radius" value="0.5"/>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.03, 0.2, 0.7"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="far">
        <point name="center" value="1.2, 0.6, -4"/>
        <float name="radius" value="0.6"/>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.05, 0.5, 0.15"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="farthest">
        <point name="center" value="-1.6, 0.6, -7"/>
        <float name="radius" value="0.6"/>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.9, 0.35, 0.02"/>
        </bsdf>
    </shape>
</scene>
