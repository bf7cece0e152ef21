<?xml version="1.0"?><scene version="3.0.0"><default name="r" value="2"/><path value="."/><!-- a -->
<bsdf type="diffuse" id="a"><rgb name="reflectance" value="0.1, 0.2 0.3"/><texture type="bitmap" name="t"><string name="filename" value="a&amp;b"/></texture></bsdf><alias id="a" as="b"/>
<shape type="sphere" hidden="true"><float name="radius" value="$r"/><point name="center" x="1"/><vector name="v" value="1,2,3"/><boolean name="f" value="true"/><integer name="i" value="-3"/><ref id="b"/>
<transform name="to_world"><scale value="2"/><rotate y="1" angle="30"/><translate x="1"/><lookat origin="0,0,1" target="0,0,0" up="0,1,0"/><matrix value="1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"/></transform>
<emitter type="area"><spectrum name="radiance" value="400:1, 700:2"/><blackbody name="b" temperature="5000K"/></emitter></shape>
<sensor type="perspective"><animation name="to_world"><transform time="0"/><transform time="1"><translate z="1"/></transform></animation></sensor></scene>
