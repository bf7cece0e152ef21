<!-- Surfaces from formulas of u and v: a snail shell, a vase and a Moebius strip. -->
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
    <shape type="parametric" id="shell">
        <string name="x" value="exp(u/11) * cos(u) * (0.9 + cos(v))"/>
        <string name="y" value="exp(u/11) * (sin(v) - 3.1)"/>
        <string name="z" value="exp(u/11) * sin(u) * (0.9 + cos(v))"/>
        <float name="u_min" value="-45"/>
        <float name="u_max" value="0"/>
        <float name="v_max" value="6.2831853"/>
        <integer name="u_steps" value="700"/>
        <integer name="v_steps" value="64"/>
        <transform name="to_world">
            <scale value="0.52"/>
            <rotate y="1" angle="5"/>
            <translate value="-1.25, 2.14, 0"/>
        </transform>
        <bsdf type="twosided">
            <bsdf type="roughplastic">
                <rgb name="diffuse_reflectance" value="0.8, 0.45, 0.28"/>
                <float name="alpha" value="0.08"/>
            </bsdf>
        </bsdf>
    </shape>
    <shape type="parametric" id="vase">
        <string name="x" value="(0.42 + 0.2*sin(5.6*u) + 0.025*sin(14*v + 12*u)) * cos(v)"/>
        <string name="y" value="2.1*u"/>
        <string name="z" value="(0.42 + 0.2*sin(5.6*u) + 0.025*sin(14*v + 12*u)) * sin(v)"/>
        <float name="v_max" value="6.2831853"/>
        <integer name="v_steps" value="256"/>
        <transform name="to_world">
            <translate value="1.3, 0, -0.6"/>
        </transform>
        <bsdf type="twosided">
            <bsdf type="roughplastic">
                <rgb name="diffuse_reflectance" value="0.05, 0.38, 0.22"/>
                <float name="alpha" value="0.08"/>
            </bsdf>
        </bsdf>
    </shape>
    <shape type="parametric" id="strip">
        <string name="x" value="(1 + v*cos(u/2)) * cos(u)"/>
        <string name="y" value="v * sin(u/2)"/>
        <string name="z" value="(1 + v*cos(u/2)) * sin(u)"/>
        <float name="u_max" value="6.2831853"/>
        <float name="v_min" value="-0.35"/>
        <float name="v_max" value="0.35"/>
        <integer name="v_steps" value="16"/>
        <transform name="to_world">
            <scale value="0.55"/>
            <rotate y="1" angle="-50"/>
            <rotate x="1" angle="12"/>
            <translate value="0.5, 0.3, 1.5"/>
        </transform>
        <bsdf type="twosided">
            <bsdf type="roughconductor">
                <string name="material" value="Au"/>
                <string name="distribution" value="ggx"/>
                <float name="alpha" value="0.15"/>
            </bsdf>
        </bsdf>
    </shape>
</scene>
