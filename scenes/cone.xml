<!-- Cones: whole, cut short, and with equal radii. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world">
            <lookat origin="0, 2.8, 7.5" target="0, 0.85, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <include filename="parts/tabletop.xml"/>
    <shape type="cone" id="spire">
        <point name="p0" value="-0.1, 0, -0.5"/>
        <point name="p1" value="-0.1, 2.3, -0.5"/>
        <float name="radius" value="0.8"/>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.06, 0.04"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="cone" id="cup">
        <point name="p0" value="1.3, 0, 0.3"/>
        <point name="p1" value="1.3, 1.2, 0.3"/>
        <float name="radius" value="0.35"/>
        <float name="top_radius" value="0.6"/>
        <bsdf type="roughconductor">
            <string name="material" value="Cu"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.1"/>
        </bsdf>
    </shape>
    <shape type="cone" id="glass">
        <point name="p0" value="-1.35, 0.001, 0.6"/>
        <point name="p1" value="-1.35, 1.3, 0.6"/>
        <float name="radius" value="0.5"/>
        <bsdf type="dielectric"/>
    </shape>
    <shape type="cone" id="rod">
        <point name="p0" value="-0.4, 0.2, 1.8"/>
        <point name="p1" value="0.7, 0.2, 1.4"/>
        <float name="radius" value="0.2"/>
        <float name="top_radius" value="0.2"/>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.2, 0.55"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
</scene>
