<!-- Sunlight through a glass and through the waves of a pool. The pool's floor is both lit and seen through the
     water, which only photon mapping can render: compare -D integrator=path. -->
<scene version="3.0.0">
    <default name="integrator" value="sppm"/>

    <integrator type="$integrator">
        <integer name="max_depth" value="12"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="33"/>
        <transform name="to_world">
            <lookat origin="0.45, 2.3, 4.9" target="0.1, 0.1, 0.9" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="64"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="512"/>
        </film>
    </sensor>

    <emitter type="directional" id="sun">
        <vector name="direction" value="0.8, -1, 0.22"/>
        <rgb name="irradiance" value="2.7, 2.5, 2.15"/>
    </emitter>
    <emitter type="constant" id="sky">
        <rgb name="radiance" value="0.13, 0.17, 0.24"/>
    </emitter>

    <bsdf type="diffuse" id="tiles">
        <texture type="checkerboard" name="reflectance">
            <rgb name="color0" value="0.3, 0.7, 0.78"/>
            <rgb name="color1" value="0.24, 0.62, 0.74"/>
            <transform name="to_uv">
                <scale value="14, 14, 1"/>
            </transform>
        </texture>
    </bsdf>
    <bsdf type="diffuse" id="stone">
        <texture type="noise" name="reflectance">
            <rgb name="color0" value="0.66, 0.56, 0.44"/>
            <rgb name="color1" value="0.52, 0.42, 0.32"/>
            <float name="frequency" value="5"/>
        </texture>
    </bsdf>

    <shape type="rectangle" id="pool-floor">
        <transform name="to_world">
            <scale value="3, 3, 1"/>
            <rotate x="1" angle="-90"/>
            <translate value="0, -1, -1"/>
        </transform>
        <ref id="tiles"/>
    </shape>
    <shape type="cube" id="deck">
        <transform name="to_world">
            <scale value="3, 0.5, 0.85"/>
            <translate value="0, -0.5, 1.75"/>
        </transform>
        <ref id="stone"/>
    </shape>
    <shape type="cube" id="far-wall">
        <transform name="to_world">
            <scale value="3, 0.5, 0.1"/>
            <translate value="0, -0.5, -3.9"/>
        </transform>
        <ref id="tiles"/>
    </shape>
    <shape type="cube" id="left-wall">
        <transform name="to_world">
            <scale value="0.1, 0.5, 3.3"/>
            <translate value="-3.1, -0.5, -0.7"/>
        </transform>
        <ref id="tiles"/>
    </shape>
    <shape type="cube" id="right-wall">
        <transform name="to_world">
            <scale value="0.1, 0.5, 3.3"/>
            <translate value="3.1, -0.5, -0.7"/>
        </transform>
        <ref id="tiles"/>
    </shape>
    <shape type="heightfield" id="water">
        <string name="formula" value="0.006*sin(24*x + 9*y + 1.6*sin(8*y)) + 0.005*sin(29*y - 11*x + 1.8*sin(9*x + 1)) + 0.003*sin(30*x + 31*y + 2*sin(9*x - 5*y))"/>
        <integer name="resolution" value="320"/>
        <transform name="to_world">
            <scale value="3.05, 3.05, 2.6"/>
            <rotate x="1" angle="-90"/>
            <translate value="0, -0.15, -1"/>
        </transform>
        <bsdf type="dielectric">
            <string name="int_ior" value="water"/>
            <rgb name="specular_transmittance" value="0.8, 0.95, 0.97"/>
        </bsdf>
    </shape>

    <shape type="csg" id="glass">
        <string name="operation" value="union"/>
        <shape type="csg">
            <string name="operation" value="difference"/>
            <shape type="sphere">
                <point name="center" value="0, 0.72, 0"/>
                <float name="radius" value="0.3"/>
            </shape>
            <shape type="cone">
                <point name="p0" value="0, 0.8, 0"/>
                <point name="p1" value="0, 0.95, 0"/>
                <float name="radius" value="0.275"/>
                <float name="top_radius" value="0.2"/>
            </shape>
            <shape type="cube">
                <transform name="to_world">
                    <scale value="1, 0.54, 1"/>
                    <translate value="0, 1.46, 0"/>
                </transform>
            </shape>
        </shape>
        <shape type="cone">
            <point name="p0" value="0, 0.02, 0"/>
            <point name="p1" value="0, 0.45, 0"/>
            <float name="radius" value="0.02"/>
            <float name="top_radius" value="0.028"/>
        </shape>
        <shape type="cone">
            <point name="p0" value="0, 0, 0"/>
            <point name="p1" value="0, 0.05, 0"/>
            <float name="radius" value="0.21"/>
            <float name="top_radius" value="0.02"/>
        </shape>
        <transform name="to_world">
            <translate value="-0.4, 0.001, 1.55"/>
        </transform>
        <bsdf type="dielectric"/>
    </shape>
</scene>
