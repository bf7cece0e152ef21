<!-- Classic ray tracing, one term at a time. Start with everything off,
         lucida render lesson.xml -D diffuse=0 -D specular=0 -D shadows=false -D reflections=0
     and then leave out one -D after another. -D ambient=0 takes the ambient term away. -->
<scene version="3.0.0">
    <default name="ambient" value="0.2"/>
    <default name="diffuse" value="0.8"/>
    <default name="specular" value="0.7"/>
    <default name="shadows" value="true"/>
    <default name="reflections" value="6"/>

    <integrator type="whitted">
        <rgb name="ambient" value="$ambient"/>
        <rgb name="background" value="0.1, 0.17, 0.3"/>
        <boolean name="shadows" value="$shadows"/>
        <integer name="max_bounces" value="$reflections"/>
    </integrator>
    <sensor type="perspective" id="camera">
        <float name="fov" value="40"/>
        <transform name="to_world">
            <lookat origin="0.4, 2.5, 7" target="0, 0.85, 0" up="0, 1, 0"/>
        </transform>
        <sampler type="sobol">
            <integer name="sample_count" value="16"/>
        </sampler>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="512"/>
        </film>
    </sensor>
    <emitter type="classic" id="lamp">
        <point name="position" value="-5, 6, 5"/>
        <rgb name="intensity" value="0.72, 0.69, 0.62"/>
    </emitter>

    <shape type="plane" id="floor">
        <vector name="normal" value="0, 1, 0"/>
        <bsdf type="classic">
            <rgb name="ambient" value="0.25, 0.27, 0.33"/>
            <rgb name="diffuse" value="$diffuse"/>
            <rgb name="reflection" value="0.3"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="red">
        <point name="center" value="-1.15, 1, 0"/>
        <float name="radius" value="1"/>
        <bsdf type="classic">
            <rgb name="ambient" value="0.8, 0.08, 0.06"/>
            <rgb name="diffuse" value="$diffuse, 0, 0"/>
            <rgb name="specular" value="$specular"/>
            <float name="shininess" value="20"/>
            <rgb name="reflection" value="0.15"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="cyan">
        <point name="center" value="1.15, 0.8, -0.5"/>
        <float name="radius" value="0.8"/>
        <bsdf type="classic">
            <rgb name="ambient" value="0.06, 0.6, 0.8"/>
            <rgb name="diffuse" value="0, $diffuse, $diffuse"/>
            <rgb name="specular" value="$specular"/>
            <float name="shininess" value="60"/>
            <rgb name="reflection" value="0.15"/>
        </bsdf>
    </shape>

    <shape type="sphere" id="yellow">
        <point name="center" value="0.45, 0.45, 1.5"/>
        <float name="radius" value="0.45"/>
        <bsdf type="classic">
            <rgb name="ambient" value="0.8, 0.65, 0.06"/>
            <rgb name="diffuse" value="$diffuse, $diffuse, 0"/>
            <rgb name="specular" value="$specular"/>
            <float name="shininess" value="150"/>
            <rgb name="reflection" value="0.15"/>
        </bsdf>
    </shape>
</scene>
