<!-- A panorama of all directions, as viewers of 360-degree pictures take it. -->
<scene version="3.0.0">
    <sensor type="equirectangular">
        <transform name="to_world">
            <lookat origin="0, 1.3, 0" target="0, 1.3, -1" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="1024"/>
            <integer name="height" value="512"/>
        </film>
    </sensor>
    <include filename="parts/rotunda.xml"/>
</scene>
