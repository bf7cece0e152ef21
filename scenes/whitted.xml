<!-- A glass and a mirror sphere over a checkerboard, after Turner Whitted's picture of 1980. -->
<scene version="3.0.0">
    <integrator type="whitted">
        <rgb name="ambient" value="0.22"/>
        <rgb name="background" value="0.09, 0.25, 0.72"/>
        <integer name="max_bounces" value="10"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="44"/>
        <transform name="to_world">
            <lookat origin="0, 2, 7" target="0, 1.75, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="16"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <emitter type="classic" id="lamp">
        <point name="position" value="3, 14, 9"/>
        <rgb name="intensity" value="0.85"/>
    </emitter>

    <shape type="rectangle" id="floor">
        <transform name="to_world">
            <scale value="4.5, 9, 1"/>
            <rotate x="1" angle="-90"/>
            <translate value="1.6, 0, -4.5"/>
        </transform>
        <bsdf type="classic">
            <texture type="checkerboard" name="ambient">
                <rgb name="color0" value="0.8, 0.04, 0.02"/>
                <rgb name="color1" value="0.9, 0.72, 0.04"/>
                <transform name="to_uv">
                    <scale value="7, 14, 1"/>
                </transform>
            </texture>
            <texture type="checkerboard" name="diffuse">
                <rgb name="color0" value="0.8, 0.04, 0.02"/>
                <rgb name="color1" value="0.9, 0.72, 0.04"/>
                <transform name="to_uv">
                    <scale value="7, 14, 1"/>
                </transform>
            </texture>
        </bsdf>
    </shape>

    <!-- The glass is a thin shell: a second sphere, turned inside out, is its inner face. -->
    <bsdf type="classic" id="glass">
        <rgb name="diffuse" value="0"/>
        <rgb name="specular" value="0.8"/>
        <float name="shininess" value="160"/>
        <rgb name="reflection" value="0.07"/>
        <rgb name="transmission" value="0.92"/>
    </bsdf>
    <shape type="sphere" id="glass-outside">
        <point name="center" value="-0.35, 2.15, 1.6"/>
        <float name="radius" value="1"/>
        <ref id="glass"/>
    </shape>
    <shape type="sphere" id="glass-inside">
        <point name="center" value="-0.35, 2.15, 1.6"/>
        <float name="radius" value="0.975"/>
        <boolean name="flip_normals" value="true"/>
        <ref id="glass"/>
    </shape>

    <shape type="sphere" id="mirror">
        <point name="center" value="1.35, 1.3, -0.7"/>
        <float name="radius" value="1"/>
        <bsdf type="classic">
            <rgb name="ambient" value="0.1"/>
            <rgb name="diffuse" value="0.14"/>
            <rgb name="specular" value="0.9"/>
            <float name="shininess" value="70"/>
            <rgb name="reflection" value="0.5"/>
        </bsdf>
    </shape>
</scene>
