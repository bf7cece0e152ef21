<scene version="0.6.0"><integrator type="bdpt"><integer name="maxDepth" value="3"/></integrator>
<sensor type="perspective"><transform name="toWorld"><lookAt origin="0,0,1" target="0,0,0"/></transform><film type="ldrfilm"><boolean name="banner" value="false"/></film></sensor>
<bsdf type="phong"><srgb name="diffuseReflectance" value="#ff8000"/><float name="exponent" value="30"/></bsdf>
<bsdf type="coating"><bsdf type="roughdiffuse"><texture type="checkerboard" name="reflectance"><float name="uscale" value="2"/></texture></bsdf></bsdf>
<bsdf type="mixturebsdf"><string name="weights" value="0.3, 0.7"/><bsdf type="ward"/><bsdf type="difftrans"/></bsdf><emitter type="sunsky"><float name="hour" value="9"/></emitter></scene>
