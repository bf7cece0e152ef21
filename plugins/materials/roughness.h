#pragma once

#include <lucida/material.h>
#include <lucida/math/microfacet.h>

namespace lucida {

/// The parameters of a surface that is equally rough in all directions.
struct Roughness {
    Distribution distribution = Distribution::beckmann;
    float alpha = 0.1F;
    Flag sample_visible = true;

    using Cases = lucida::Cases<&Roughness::distribution, 3>;

    template <class T>
    static void declare(Description<T>& about) {
        about.one_of(&T::distribution, "distribution", {"beckmann", "ggx"},
                     "Spread of the facets; ggx has longer tails");
        about.textured(&T::alpha, "alpha", "Roughness: 0 is polished, 0.1 satin, 0.5 very rough").range(0, 1);
        about.value(&T::sample_visible, "sample_visible", "Has no effect: visible facets are always the ones sampled");
    }

    void prepare(Setup& /*setup*/) {
        if (alpha <= 0) distribution = Distribution::smooth;
    }

    LUCIDA_KERNEL bool is_smooth() const { return distribution == Distribution::smooth; }
    LUCIDA_KERNEL Lobe lobe() const { return is_smooth() ? Lobe::specular : Lobe::glossy; }
    LUCIDA_KERNEL Microfacets facets() const { return {distribution, alpha, alpha}; }
};

/// The parameters of a surface that may be rougher one way than the other, like brushed metal.
struct BrushedRoughness : Roughness {
    float alpha_u = 0.1F;
    float alpha_v = 0.1F;
    Flag brushed = false;

    template <class T>
    static void declare(Description<T>& about) {
        Roughness::declare(about);
        about.textured(&T::alpha_u, "alpha_u", "Roughness along the u tangent, in place of alpha").range(0, 1);
        about.textured(&T::alpha_v, "alpha_v", "Roughness across the u tangent, in place of alpha").range(0, 1);
    }

    void prepare(Setup& setup) {
        brushed = setup.given("alpha_u") || setup.given("alpha_v");
        if (!setup.given("alpha_u")) alpha_u = alpha;
        if (!setup.given("alpha_v")) alpha_v = alpha;
        if (alpha_u <= 0 && alpha_v <= 0) distribution = Distribution::smooth;
    }

    LUCIDA_KERNEL Microfacets facets() const {
        return {distribution, brushed ? alpha_u : alpha, brushed ? alpha_v : alpha};
    }
};

}  // namespace lucida
