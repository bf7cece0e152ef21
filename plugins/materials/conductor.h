#pragma once

#include "metals.h"

#include <lucida/material.h>
#include <lucida/math/fresnel.h>

namespace lucida {

/// Polished metal; by default a perfect mirror.
struct Conductor {
    enum class MetalIndex { none };

    Color eta = 0;
    Color k = 1;
    Color specular_reflectance = 1;
    MetalIndex material = MetalIndex::none;

    template <class T>
    static void declare(Description<T>& about) {
        Parameter& name =
            about.one_of(&T::material, "material", {"none"}, "A measured metal; none is a perfect mirror");
        name.choices.clear();
        for (const Metal& metal : metals) name.choices.push_back(metal.name);
        about.textured(&T::eta, "eta", "Real part of the refractive index, in place of a material").range(0, 10);
        about.textured(&T::k, "k", "Imaginary part of the refractive index, in place of a material").range(0, 10);
        about.textured(&T::specular_reflectance, "specular_reflectance", "Tint of the reflection").range(0, 1);
    }

    static void describe(Description<Conductor>& about) {
        about.summary("Polished metal, or a mirror.");
        declare(about);
    }

    void prepare(Setup& setup) {
        const Metal& metal = metals.at(static_cast<std::size_t>(material));
        if (!setup.given("eta")) eta = metal.eta;
        if (!setup.given("k")) k = metal.k;
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::specular; }
    LUCIDA_KERNEL Color reflectance(float cosine) const {
        return specular_reflectance * fresnel_conductor(cosine, eta, k);
    }
    LUCIDA_KERNEL Color albedo() const { return reflectance(1); }

    LUCIDA_KERNEL static Scattering evaluate(Vec3 /*wo*/, Vec3 /*wi*/) { return {}; }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random /*random*/) const {
        if (wo.z <= 0) return {};
        return {.wi = reflect(wo), .weight = reflectance(wo.z), .pdf = 1, .lobe = Lobe::specular};
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        return {.reflected = {.wi = reflect(wo), .weight = sample(wo, {}).weight}};
    }
};

}  // namespace lucida
