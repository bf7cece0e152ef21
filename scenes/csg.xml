<!-- Solids made of solids: a drilled die, a bitten ball and a glass lens. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world">
            <lookat origin="0, 2.8, 7.5" target="0, 0.75, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <include filename="parts/tabletop.xml"/>
    <shape type="csg" id="die">
        <string name="operation" value="difference"/>
        <shape type="csg">
            <string name="operation" value="intersection"/>
            <shape type="cube"/>
            <shape type="sphere">
                <point name="center" value="0, 0, 0"/>
                <float name="radius" value="1.35"/>
            </shape>
        </shape>
        <shape type="cone">
            <point name="p0" value="-2, 0, 0"/>
            <point name="p1" value="2, 0, 0"/>
            <float name="radius" value="0.55"/>
            <float name="top_radius" value="0.55"/>
        </shape>
        <shape type="cone">
            <point name="p0" value="0, -2, 0"/>
            <point name="p1" value="0, 2, 0"/>
            <float name="radius" value="0.55"/>
            <float name="top_radius" value="0.55"/>
        </shape>
        <shape type="cone">
            <point name="p0" value="0, 0, -2"/>
            <point name="p1" value="0, 0, 2"/>
            <float name="radius" value="0.55"/>
            <float name="top_radius" value="0.55"/>
        </shape>
        <transform name="to_world">
            <scale value="0.8"/>
            <rotate y="1" angle="35"/>
            <translate value="-1.2, 0.8, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.06, 0.04"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="csg" id="ball">
        <string name="operation" value="difference"/>
        <shape type="sphere">
            <point name="center" value="0, 0, 0"/>
            <float name="radius" value="1"/>
        </shape>
        <shape type="cube">
            <transform name="to_world">
                <translate value="1, 1, 1"/>
            </transform>
        </shape>
        <shape type="sphere">
            <point name="center" value="0, 0, 0"/>
            <float name="radius" value="0.6"/>
        </shape>
        <transform name="to_world">
            <scale value="0.8"/>
            <rotate y="1" angle="-60"/>
            <translate value="1.4, 0.8, -0.8"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.2, 0.55"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="csg" id="lens">
        <string name="operation" value="intersection"/>
        <shape type="sphere">
            <point name="center" value="0, 0, -2.9"/>
            <float name="radius" value="3"/>
        </shape>
        <shape type="sphere">
            <point name="center" value="0, 0, 2.9"/>
            <float name="radius" value="3"/>
        </shape>
        <transform name="to_world">
            <scale value="0.85"/>
            <rotate x="1" angle="-18"/>
            <rotate y="1" angle="-8"/>
            <translate value="0.35, 0.63, 1.5"/>
        </transform>
        <bsdf type="dielectric"/>
    </shape>
</scene>
