<!-- Surfaces from formulas: a gyroid within a ball, the tanglecube and a heart. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world">
            <lookat origin="0, 2.8, 7.5" target="0, 0.8, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <include filename="parts/tabletop.xml"/>
    <shape type="implicit" id="gyroid">
        <string name="formula" value="a = 6*x; b = 6*y; c = 6*z; max(abs(sin(a)*cos(b) + sin(b)*cos(c) + sin(c)*cos(a)) - 0.25, x^2 + y^2 + z^2 - 1)"/>
        <point name="min" value="-1.01, -1.01, -1.01"/>
        <point name="max" value="1.01, 1.01, 1.01"/>
        <transform name="to_world">
            <translate value="-1.15, 1, -0.3"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.2, 0.55"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="implicit" id="tanglecube">
        <string name="formula" value="x^4 - 5*x^2 + y^4 - 5*y^2 + z^4 - 5*z^2 + 11.8"/>
        <point name="min" value="-2.3, -2.3, -2.3"/>
        <point name="max" value="2.3, 2.3, 2.3"/>
        <transform name="to_world">
            <scale value="0.34"/>
            <rotate y="1" angle="25"/>
            <translate value="1.3, 0.77, -0.3"/>
        </transform>
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.1"/>
        </bsdf>
    </shape>
    <shape type="implicit" id="heart">
        <string name="formula" value="x^2 + 9/4*z^2 + y^2 - 1 = y * (x^2 + 9/80*z^2)^(1/3)"/>
        <point name="min" value="-1.3, -1.3, -1.3"/>
        <point name="max" value="1.3, 1.3, 1.3"/>
        <transform name="to_world">
            <scale value="0.42"/>
            <rotate y="1" angle="-15"/>
            <translate value="0.15, 0.42, 1.6"/>
        </transform>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.06, 0.04"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
</scene>
