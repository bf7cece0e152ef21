<!-- An island whose heights are a formula. A grey image would do as well, as filename. -->
<scene version="3.0.0">
    <sensor type="perspective">
        <float name="fov" value="34"/>
        <transform name="to_world">
            <lookat origin="0, 1.1, 3.3" target="0, 0.02, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="768"/>
            <integer name="height" value="576"/>
        </film>
    </sensor>
    <shape type="heightfield" id="island">
        <string name="formula" value="a = abs(sin(4*x + 2*sin(3*y)) + sin(5*y + x));
                                      b = abs(sin(11*x - 6*y + 2*a) + sin(13*y + 5*x));
                                      c = abs(sin(29*x + 13*y + b) + sin(31*y - 17*x));
                                      d = sin(83*x + 3*c) * sin(79*y + 2*b);
                                      exp(-2.6*(x^2 + y^2)) * (0.62 - 0.15*a - 0.05*b - 0.016*c + 0.003*d) - 0.08"/>
        <integer name="resolution" value="400"/>
        <transform name="to_world">
            <rotate x="1" angle="-90"/>
        </transform>
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.36, 0.33, 0.16"/>
        </bsdf>
    </shape>
    <shape type="plane" id="sea">
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.01, 0.12, 0.2"/>
            <float name="alpha" value="0.25"/>
            <float name="int_ior" value="1.33"/>
        </bsdf>
    </shape>
    <emitter type="directional" id="sun">
        <vector name="direction" value="1, -0.42, -0.05"/>
        <rgb name="irradiance" value="5, 4, 2.9"/>
    </emitter>
    <emitter type="constant" id="sky">
        <rgb name="radiance" value="0.2, 0.3, 0.5"/>
    </emitter>
</scene>
