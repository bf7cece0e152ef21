<!-- Spotlights in fog, on a ring and a ball of green smoke. -D density=0 clears the air. -->
<scene version="3.0.0">
    <default name="density" value="0.09"/>

    <integrator type="volpath">
        <integer name="max_depth" value="32"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="44"/>
        <transform name="to_world">
            <lookat origin="0, 1.7, 9" target="0, 1.75, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="256"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="800"/>
            <integer name="height" value="500"/>
        </film>
    </sensor>

    <emitter type="spot" id="warm-light">
        <rgb name="intensity" value="520, 300, 120"/>
        <float name="cutoff_angle" value="13"/>
        <float name="beam_width" value="10"/>
        <transform name="to_world">
            <lookat origin="-4.4, 6.5, 1" target="-0.7, 0.8, 0" up="0, 1, 0"/>
        </transform>
    </emitter>
    <emitter type="spot" id="cool-light">
        <rgb name="intensity" value="130, 290, 520"/>
        <float name="cutoff_angle" value="13"/>
        <float name="beam_width" value="10"/>
        <transform name="to_world">
            <lookat origin="4.4, 6.5, -1" target="0.9, 0.6, 0" up="0, 1, 0"/>
        </transform>
    </emitter>

    <shape type="cube" id="air">
        <transform name="to_world">
            <scale value="5, 2.3, 3.5"/>
            <translate value="0, 2.2, 0"/>
        </transform>
        <bsdf type="null"/>
        <medium type="homogeneous" id="fog" name="interior">
            <float name="sigma_t" value="$density"/>
            <rgb name="albedo" value="0.7"/>
            <phase type="hg">
                <float name="g" value="0.35"/>
            </phase>
        </medium>
    </shape>

    <shape type="plane" id="floor">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.25"/>
        </bsdf>
    </shape>

    <shape type="torus" id="ring">
        <float name="radius" value="0.85"/>
        <float name="tube_radius" value="0.2"/>
        <transform name="to_world">
            <rotate x="1" angle="-25"/>
            <rotate y="1" angle="-35"/>
            <translate value="-1, 0.97, 0"/>
        </transform>
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.7"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="green-smoke">
        <point name="center" value="1.1, 0.701, 0.3"/>
        <float name="radius" value="0.7"/>
        <bsdf type="null"/>
        <medium type="homogeneous" name="interior">
            <float name="sigma_t" value="5"/>
            <rgb name="albedo" value="0.6, 0.96, 0.75"/>
        </medium>
        <ref name="exterior" id="fog"/>
    </shape>
</scene>
