<!-- The starter library. Opaque materials are two-sided, so that no face of a model turns out black. -->
<scene version="3.0.0">
    <bsdf type="twosided" id="chalk">
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.8, 0.8, 0.78"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="clay">
        <bsdf type="diffuse">
            <rgb name="reflectance" value="0.55, 0.22, 0.12"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="red_plastic">
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.65, 0.03, 0.03"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="blue_satin">
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.04, 0.15, 0.55"/>
            <float name="alpha" value="0.2"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="porcelain">
        <bsdf type="plastic">
            <rgb name="diffuse_reflectance" value="0.85, 0.85, 0.82"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="rubber">
        <bsdf type="roughplastic">
            <rgb name="diffuse_reflectance" value="0.02, 0.02, 0.02"/>
            <float name="alpha" value="0.4"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="gold">
        <bsdf type="roughconductor">
            <string name="material" value="Au"/>
            <float name="alpha" value="0.08"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="copper">
        <bsdf type="roughconductor">
            <string name="material" value="Cu"/>
            <float name="alpha" value="0.18"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="aluminium">
        <bsdf type="roughconductor">
            <string name="material" value="Al"/>
            <float name="alpha" value="0.3"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="chrome">
        <bsdf type="conductor">
            <string name="material" value="Cr"/>
        </bsdf>
    </bsdf>
    <bsdf type="twosided" id="mirror">
        <bsdf type="conductor">
            <rgb name="specular_reflectance" value="0.95, 0.95, 0.95"/>
        </bsdf>
    </bsdf>
    <bsdf type="dielectric" id="glass"/>
    <bsdf type="roughdielectric" id="frosted">
        <float name="alpha" value="0.15"/>
    </bsdf>
    <bsdf type="dielectric" id="green_glass">
        <rgb name="specular_transmittance" value="0.55, 0.9, 0.65"/>
    </bsdf>
    <bsdf type="dielectric" id="water">
        <float name="int_ior" value="1.333"/>
    </bsdf>
    <bsdf type="dielectric" id="diamond">
        <float name="int_ior" value="2.419"/>
    </bsdf>
    <bsdf type="thindielectric" id="pane"/>
    <bsdf type="twosided" id="checker">
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <rgb name="color0" value="0.75, 0.75, 0.75"/>
                <rgb name="color1" value="0.05, 0.05, 0.05"/>
                <transform name="to_uv">
                    <scale x="4" y="4"/>
                </transform>
            </texture>
        </bsdf>
    </bsdf>
</scene>
