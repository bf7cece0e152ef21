<!-- Billiard balls just after the shot. -D shutter=0 freezes them. -->
<scene version="3.0.0">
    <default name="shutter" value="1"/>

    <integrator type="path">
        <integer name="max_depth" value="8"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="36"/>
        <float name="shutter_open" value="0"/>
        <float name="shutter_close" value="$shutter"/>
        <transform name="to_world">
            <lookat origin="0, 3.4, 5" target="0, 0.15, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="128"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="800"/>
            <integer name="height" value="450"/>
        </film>
    </sensor>

    <shape type="rectangle" id="lamp">
        <transform name="to_world">
            <scale value="2, 1.2, 1"/>
            <lookat origin="-1.5, 5, 1" target="0, 0, 0" up="0, 1, 0"/>
        </transform>
        <emitter type="area">
            <rgb name="radiance" value="10, 9.2, 7.8"/>
        </emitter>
    </shape>
    <emitter type="constant" id="room-light">
        <rgb name="radiance" value="0.12"/>
    </emitter>

    <shape type="plane" id="floor">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.02, 0.22, 0.1"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="cue-ball">
        <float name="radius" value="0.3"/>
        <animation name="to_world">
            <transform time="0">
                <translate value="-1.45, 0.3, 0.75"/>
            </transform>
            <transform time="0.6">
                <translate value="-0.72, 0.3, 0.42"/>
            </transform>
            <transform time="1">
                <translate value="-0.68, 0.3, 0.5"/>
            </transform>
        </animation>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.85, 0.82, 0.72"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="red">
        <float name="radius" value="0.3"/>
        <animation name="to_world">
            <transform time="0">
                <translate value="-0.17, 0.3, 0.17"/>
            </transform>
            <transform time="0.6">
                <translate value="-0.17, 0.3, 0.17"/>
            </transform>
            <transform time="1">
                <translate value="0.3, 0.3, -0.05"/>
            </transform>
        </animation>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.7, 0.02, 0.02"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="spinning">
        <float name="radius" value="0.3"/>
        <animation name="to_world">
            <transform time="0">
                <rotate x="1" angle="-70"/>
                <translate value="0.75, 0.3, 0.95"/>
            </transform>
            <transform time="1">
                <rotate z="1" angle="35"/>
                <rotate x="1" angle="-70"/>
                <translate value="0.75, 0.3, 0.95"/>
            </transform>
        </animation>
        <bsdf type="plastic">
            <texture type="checkerboard" name="diffuse_reflectance">
                <rgb name="color0" value="0.85, 0.82, 0.72"/>
                <rgb name="color1" value="0.02, 0.08, 0.55"/>
                <transform name="to_uv">
                    <scale value="3, 0.5, 1"/>
                </transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="sphere" id="yellow">
        <float name="radius" value="0.3"/>
        <animation name="to_world">
            <transform time="0">
                <translate value="1.05, 0.3, -0.5"/>
            </transform>
            <transform time="1">
                <translate value="1.6, 0.3, -0.85"/>
            </transform>
        </animation>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.9, 0.58, 0.02"/>
        </bsdf>
    </shape>
    <shape type="sphere" id="black">
        <float name="radius" value="0.3"/>
        <transform name="to_world">
            <translate value="-0.75, 0.3, -1"/>
        </transform>
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.01"/>
        </bsdf>
    </shape>
</scene>
