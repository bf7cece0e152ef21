<!-- The parameters with which plugins are pictured and checked. One that is not listed takes its defaults.
     An object whose id is <tag>_<type> is pictured in that plugin's place. -->
<scene version="3.0.0">
    <shape type="bsplinecurve"><string name="filename" value="assets/strands.txt"/></shape>
    <shape type="linearcurve"><string name="filename" value="assets/strands.txt"/></shape>
    <shape type="obj">
        <string name="filename" value="assets/gem.obj"/>
        <boolean name="face_normals" value="true"/>
    </shape>
    <shape type="ply" id="texture_mesh_attribute">
        <string name="filename" value="assets/gem.ply"/>
        <bsdf type="diffuse">
            <texture type="mesh_attribute" name="reflectance"><string name="name" value="vertex_color"/></texture>
        </bsdf>
    </shape>
    <shape type="serialized">
        <string name="filename" value="assets/gem.serialized"/>
        <boolean name="face_normals" value="true"/>
    </shape>
    <shape type="cone">
        <point name="p0" value="0, -1, 0"/>
        <point name="p1" value="0, 1, 0"/>
    </shape>
    <shape type="cube"><transform name="to_world"><scale value="0.7"/><translate y="-0.3"/></transform></shape>
    <shape type="cylinder">
        <point name="p0" value="0, -0.3, -1"/>
        <point name="p1" value="0, -0.3, 0.8"/>
        <float name="radius" value="0.7"/>
    </shape>
    <shape type="csg">
        <string name="operation" value="difference"/>
        <shape type="sphere"/>
        <shape type="sphere"><point name="center" value="0.5, 0.6, 0.6"/><float name="radius" value="0.7"/></shape>
    </shape>
    <shape type="heightfield">
        <string name="formula" value="0.25 * cos(9 * sqrt(x^2 + y^2))"/>
        <integer name="resolution" value="48"/>
        <transform name="to_world"><rotate x="1" angle="-90"/><translate y="-0.3"/></transform>
    </shape>
    <shape type="implicit">
        <string name="formula" value="x^4 + y^4 + z^4 - 0.7 * (x^2 + y^2 + z^2) + 0.22"/>
        <point name="min" value="-1"/>
        <point name="max" value="1"/>
    </shape>
    <shape type="parametric">
        <string name="x" value="(0.7 + 0.2 * sin(6 * v)) * sin(u)"/>
        <string name="y" value="v"/>
        <string name="z" value="(0.7 + 0.2 * sin(6 * v)) * cos(u)"/>
        <float name="u_min" value="0"/><float name="u_max" value="6.2832"/>
        <float name="v_min" value="-1"/><float name="v_max" value="0.8"/>
    </shape>
    <shape type="plane"><point name="point" value="0, -1, 0"/><vector name="normal" value="-0.3, 1, 0"/></shape>
    <shape type="torus"><float name="radius" value="0.7"/><float name="tube_radius" value="0.3"/></shape>
    <shape type="triangle">
        <point name="p0" value="-1, -1, 0"/><point name="p1" value="1, -1, 0"/><point name="p2" value="0, 1, 0"/>
    </shape>
    <shape type="shapegroup" id="pair">
        <shape type="sphere"><point name="center" value="0, -0.4, 0"/><float name="radius" value="0.6"/></shape>
        <shape type="sphere"><point name="center" value="0, 0.55, 0"/><float name="radius" value="0.4"/></shape>
    </shape>
    <shape type="instance" id="shape_shapegroup"><ref id="pair"/></shape>

    <texture type="bitmap" id="tiles"><string name="filename" value="assets/tiles.png"/></texture>
    <texture type="checkerboard" id="squares">
        <rgb name="color0" value="0.9"/>
        <rgb name="color1" value="0.05"/>
        <transform name="to_uv"><scale x="6" y="3"/></transform>
    </texture>
    <texture type="noise"><string name="pattern" value="marble"/></texture>

    <bsdf type="diffuse"/>
    <bsdf type="plastic" id="blue"><rgb name="diffuse_reflectance" value="0.05, 0.2, 0.6"/></bsdf>
    <bsdf type="conductor" id="gold"><string name="material" value="Au"/></bsdf>
    <bsdf type="roughconductor"><string name="material" value="Cu"/><float name="alpha" value="0.2"/></bsdf>
    <bsdf type="blendbsdf"><ref name="weight" id="squares"/><ref id="blue"/><ref id="gold"/></bsdf>
    <bsdf type="mask"><ref name="opacity" id="squares"/><ref id="blue"/></bsdf>
    <bsdf type="bumpmap">
        <texture type="bitmap"><string name="filename" value="assets/ripples.png"/></texture>
        <float name="scale" value="0.4"/>
        <ref id="blue"/>
    </bsdf>
    <bsdf type="normalmap">
        <texture type="bitmap" name="normalmap">
            <string name="filename" value="assets/ripples.png"/>
            <boolean name="raw" value="true"/>
        </texture>
        <ref id="blue"/>
    </bsdf>
    <bsdf type="classic"><rgb name="diffuse" value="0.6, 0.1, 0.1"/><rgb name="specular" value="0.6"/></bsdf>
    <bsdf type="toon"><rgb name="color" value="0.2, 0.6, 0.15"/></bsdf>

    <emitter type="classic"><point name="position" value="-2, 3, 3"/></emitter>
    <emitter type="directional"><vector name="direction" value="1, -1.5, -1"/><rgb name="irradiance" value="4"/></emitter>
    <emitter type="envmap"><string name="filename" value="assets/sky.hdr"/></emitter>
    <emitter type="point"><point name="position" value="-1, 2, 2"/><rgb name="intensity" value="20"/></emitter>
    <emitter type="projector">
        <ref name="irradiance" id="tiles"/>
        <float name="fov" value="40"/>
        <float name="scale" value="30"/>
        <transform name="to_world"><lookat origin="-1, 3, 4" target="0, 0, 0" up="0, 1, 0"/></transform>
    </emitter>
    <emitter type="sunsky"><transform name="to_world"><rotate x="1" angle="-90"/></transform></emitter>
    <emitter type="spot">
        <rgb name="intensity" value="80"/>
        <transform name="to_world"><lookat origin="-1, 4, 2" target="0, 0, 0" up="0, 1, 0"/></transform>
    </emitter>

    <sensor type="perspective"><float name="fov" value="36"/></sensor>
    <sensor type="thinlens">
        <float name="fov" value="36"/>
        <float name="aperture_radius" value="0.3"/>
        <float name="focus_distance" value="4.2"/>
    </sensor>

    <volume type="gridvolume">
        <string name="filename" value="assets/puff.vol"/>
        <boolean name="use_grid_bbox" value="true"/>
    </volume>
    <integrator type="aov">
        <string name="aovs" value="distance:depth"/>
        <integrator type="path"/>
    </integrator>
</scene>
