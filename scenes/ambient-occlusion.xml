<!-- Ambient occlusion needs no lights or materials. Try -D reach=0.3. -->
<scene version="3.0.0">
    <default name="reach" value="3"/>
    <integrator type="ao"><float name="ray_length" value="$reach"/></integrator>
    <sensor type="perspective">
        <float name="fov" value="36"/>
        <transform name="to_world"><lookat origin="5, 5, 8" target="0, 0.9, 0" up="0, 1, 0"/></transform>
    </sensor>

    <shape type="csg">
        <string name="operation" value="difference"/>
        <shape type="cube"/>
        <shape type="sphere"><float name="radius" value="1.28"/></shape>
        <transform name="to_world"><translate y="1"/></transform>
    </shape>
    <shape type="sphere"><point name="center" value="0, 0.8, 0"/><float name="radius" value="0.8"/></shape>
    <shape type="torus">
        <float name="radius" value="0.6"/>
        <float name="tube_radius" value="0.25"/>
        <transform name="to_world"><rotate x="1" angle="90"/><translate x="2.1" y="0.25" z="0.4"/></transform>
    </shape>
    <shape type="cone">
        <point name="p0" value="-1.7, 0, 1.3"/>
        <point name="p1" value="-1.7, 1.7, 1.3"/>
        <float name="radius" value="0.6"/>
    </shape>
    <shape type="plane"><vector name="normal" value="0, 1, 0"/></shape>
</scene>
