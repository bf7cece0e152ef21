#include <lucida/phase.h>

namespace lucida {

/// Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy".
struct HenyeyGreenstein {
    float g = 0.8F;

    static void describe(Description<HenyeyGreenstein>& about) {
        about.summary("Scatters mostly forward or mostly backward, like haze or cloud.");
        about.value(&HenyeyGreenstein::g, "g", "The mean cosine: above 0 is forward, below 0 backward").range(-1, 1);
    }

    void prepare(Setup& setup) const {
        if (abs(g) >= 1) setup.fail("g", "g must lie between -1 and 1, and be neither");
    }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        // 1 + g^2 - 2 g cos, without the cancellation at the peak.
        const float spread = length_squared(wi + wo * g);
        const float density = EvenScattering::density * (1 - g * g) / (spread * sqrt(spread));
        return {.value = density, .pdf = density};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        // The inverse of the distribution, arranged so that it holds at g = 0 too.
        const Vec3 even = uniform_sphere(random.direction);
        const float shifted = (even.z + g) / (1 + g * even.z);
        const float cosine = shifted + g * (1 - shifted * shifted) / 2;
        const float widen = safe_sqrt((1 - cosine * cosine) / max(even.x * even.x + even.y * even.y, 1e-20F));
        const Vec3 wi = Frame::about(-wo).to_world({even.x * widen, even.y * widen, cosine});
        return {.wi = wi, .weight = 1, .pdf = evaluate(wo, wi).pdf, .lobe = Lobe::glossy};
    }
};

}  // namespace lucida

LUCIDA_PHASE(lucida::HenyeyGreenstein, "hg")
