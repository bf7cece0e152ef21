<!-- A view of 200 degrees from among the columns. -->
<scene version="3.0.0">
    <sensor type="fisheye">
        <float name="fov" value="200"/>
        <transform name="to_world">
            <lookat origin="0, 1.2, 0.4" target="0, 1.6, -1" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="640"/>
            <integer name="height" value="640"/>
        </film>
    </sensor>
    <include filename="parts/rotunda.xml"/>
</scene>
