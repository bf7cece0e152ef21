#include <lucida/material.h>

using namespace lucida;

/// A matte surface, with the fault that the scene names.
struct Planted {
    std::string_view fault;
    float roughness = 0.5F;

    static void describe(Description<Planted>& about) {
        about.value(&Planted::fault, "fault", "What is wrong with it");
        about.value(&Planted::roughness, "roughness", "Does nothing, unless it is divided by").range(0, 1);
    }

    Lobe lobes() const { return fault == "undeclared lobe" ? Lobe::glossy : Lobe::diffuse; }

    Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (wo.z <= 0 || wi.z <= 0) return {};
        Scattering result{.value = 0.8F * wi.z * inv_pi, .pdf = wi.z * inv_pi};
        if (fault == "uniform pdf") result.pdf = inv_pi / 2;
        if (fault == "pdf 5% low") result.pdf *= 0.95F;
        if (fault == "gain") result.value *= 1.3F;
        if (fault == "one way") result.value *= wo.z;
        if (fault == "division") result.value *= roughness * (1 / roughness);
        return result;
    }

    Bounce sample(Vec3 wo, Random random) const {
        if (wo.z <= 0) return {};
        const Vec3 wi = cosine_hemisphere(random.direction);
        const Scattering there = evaluate(wo, wi);
        const Color weight = fault == "no division" ? there.value : there.value / there.pdf;
        return {.wi = wi, .weight = weight, .pdf = there.pdf, .lobe = Lobe::diffuse};
    }
};

LUCIDA_MATERIAL(Planted, "planted")
