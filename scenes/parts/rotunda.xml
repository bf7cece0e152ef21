<!-- A ring of columns about the origin, which the examples of wide cameras share. -->
<scene version="3.0.0">
    <include filename="tabletop.xml"/>
    <bsdf type="diffuse" id="stone">
        <rgb name="reflectance" value="0.75, 0.66, 0.52"/>
    </bsdf>
    <shape type="shapegroup" id="column">
        <shape type="cube">
            <transform name="to_world">
                <scale value="0.42, 0.1, 0.42"/>
                <translate value="0, 0.1, 0"/>
            </transform>
            <ref id="stone"/>
        </shape>
        <shape type="cone">
            <point name="p0" value="0, 0.2, 0"/>
            <point name="p1" value="0, 3.4, 0"/>
            <float name="radius" value="0.3"/>
            <float name="top_radius" value="0.24"/>
            <ref id="stone"/>
        </shape>
    </shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="15"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="45"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="75"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="105"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="135"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="165"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="195"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="225"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="255"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="285"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="315"/></transform></shape>
    <shape type="instance"><ref id="column"/><transform name="to_world"><translate z="3"/><rotate y="1" angle="345"/></transform></shape>
    <shape type="torus" id="cornice">
        <float name="radius" value="3"/>
        <float name="tube_radius" value="0.34"/>
        <transform name="to_world">
            <rotate x="1" angle="90"/>
            <translate value="0, 3.6, 0"/>
        </transform>
        <ref id="stone"/>
    </shape>
    <shape type="sphere">
        <point name="center" value="0, 0.6, -1.7"/>
        <float name="radius" value="0.6"/>
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.05"/>
        </bsdf>
    </shape>
    <shape type="sphere">
        <point name="center" value="1.7, 0.5, -0.3"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.06, 0.04"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="sphere">
        <point name="center" value="-1.5, 0.5, -0.6"/>
        <float name="radius" value="0.5"/>
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.2, 0.55"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </shape>
    <shape type="sphere">
        <point name="center" value="0.6, 0.45, 1.6"/>
        <float name="radius" value="0.45"/>
        <bsdf type="dielectric"/>
    </shape>
</scene>
