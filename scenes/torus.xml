<!-- Exact rings: a stacking toy, and two that are linked. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world">
            <lookat origin="0, 3, 7.5" target="0, 0.7, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <include filename="parts/tabletop.xml"/>
    <shape type="torus">
        <float name="radius" value="0.7"/>
        <float name="tube_radius" value="0.3"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="-1.1, 0.3, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.2, 0.55"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="torus">
        <float name="radius" value="0.55"/>
        <float name="tube_radius" value="0.26"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="-1.1, 0.84, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.05, 0.38, 0.22"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="torus">
        <float name="radius" value="0.41"/>
        <float name="tube_radius" value="0.22"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="-1.1, 1.3, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.85, 0.5, 0.05"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="torus">
        <float name="radius" value="0.28"/>
        <float name="tube_radius" value="0.18"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="-1.1, 1.68, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.06, 0.04"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="torus" id="gold">
        <float name="radius" value="0.7"/>
        <float name="tube_radius" value="0.16"/>
        <transform name="to_world">
            <rotate y="1" angle="-20"/>
            <translate value="1.25, 0.86, 0.3"/>
        </transform>
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.06"/>
        </bsdf>
    </shape>
    <shape type="torus" id="silver">
        <float name="radius" value="0.55"/>
        <float name="tube_radius" value="0.14"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <rotate z="1" angle="18"/>
            <translate value="0.68, 0.31, 0.09"/>
        </transform>
        <bsdf type="roughconductor">
            <string name="material" value="Ag"/>
            <float name="alpha" value="0.15"/>
        </bsdf>
    </shape>
</scene>
