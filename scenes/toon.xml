<!-- Cel shading: flat bands, a hard highlight and an outline. Try -D bands=4. -->
<scene version="3.0.0">
    <default name="bands" value="2"/>
    <integrator type="whitted">
        <rgb name="ambient" value="0.1, 0.1, 0.16"/>
        <rgb name="background" value="0.35, 0.6, 0.9"/>
    </integrator>
    <sensor type="perspective">
        <float name="fov" value="38"/>
        <transform name="to_world"><lookat origin="0, 2.4, 9" target="0, 1, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"><integer name="sample_count" value="16"/></sampler>
    </sensor>
    <emitter type="directional">
        <vector name="direction" value="0.8, -1, -0.6"/>
        <rgb name="irradiance" value="3"/>
    </emitter>

    <shape type="sphere">
        <point name="center" value="-1.7, 0.9, 0"/>
        <float name="radius" value="0.9"/>
        <bsdf type="toon"><rgb name="color" value="0.9, 0.12, 0.08"/><integer name="bands" value="$bands"/></bsdf>
    </shape>
    <shape type="torus">
        <float name="radius" value="0.95"/>
        <float name="tube_radius" value="0.42"/>
        <transform name="to_world"><rotate y="1" angle="-25"/><translate x="0.3" y="1.37" z="-1"/></transform>
        <bsdf type="toon"><rgb name="color" value="0.95, 0.65, 0.08"/><integer name="bands" value="$bands"/></bsdf>
    </shape>
    <shape type="sphere">
        <point name="center" value="1.8, 0.6, 1"/>
        <float name="radius" value="0.6"/>
        <bsdf type="toon"><rgb name="color" value="0.1, 0.3, 0.9"/><integer name="bands" value="$bands"/></bsdf>
    </shape>
    <shape type="plane">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.45, 0.75, 0.35"/></bsdf>
    </shape>
</scene>
