#include "rough_coat.h"

#include <numeric>

namespace lucida {
namespace {

/// The shares of light that a rough boundary reflects and lets through, after one meeting with a facet.
struct Shares {
    float reflected = 0;
    float transmitted = 0;
};

/// Averages over `Count` facets and over cosines whose squares are spread evenly from `low` to `high`. The points
/// are a rank-1 lattice.
template <Distribution Kind, int Count>
Shares integrate_facets(float alpha, float eta, float low, float high) {
    std::array<float, Count> reflected{};
    std::array<float, Count> transmitted{};
    for_each(Count, [=, back = reflected.data(), through = transmitted.data()](Lane lane) {
        const int i = lane.index();
        const auto coordinate = [i](int step) { return (static_cast<float>(i * step & (Count - 1)) + 0.5F) / Count; };
        const float cos2 = lerp(low, high, coordinate(151));
        const Vec3 wo{safe_sqrt(1 - cos2), 0, sqrt(cos2)};
        const Microfacets facets(Kind, alpha, alpha);
        const Vec3 normal = facets.sample_visible(wo, {coordinate(1), coordinate(Count > 128 ? 247 : 49)});
        const float fresnel = fresnel_dielectric(dot(wo, normal), eta);
        const Vec3 up = reflect(wo, normal);
        const Vec3 down = refract(wo, normal, eta);
        back[i] = up.z > 0 ? fresnel * facets.masking(up) : 0;
        through[i] = down.z < 0 ? (1 - fresnel) * facets.masking(down) : 0;
    });
    return {std::reduce(reflected.begin(), reflected.end()) / Count,
            std::reduce(transmitted.begin(), transmitted.end()) / Count};
}

}  // namespace

struct RoughPlastic : RoughCoat<RoughPlastic, TrappingCoat, Roughness> {
    static constexpr int terms = 7;
    /// Where the transmittance is measured, as square roots of the cosine: Chebyshev's nodes on [0, 1].
    static constexpr std::array<float, terms> nodes{0.987464F, 0.890916F, 0.716942F, 0.5F,
                                                    0.283058F, 0.109084F, 0.012536F};
    /// The polynomial through those measurements, in Newton's form.
    std::array<float, terms> differences{};

    static void describe(Description<RoughPlastic>& about) {
        about.summary("A matte colour under a rough clear coat, like most paint, varnish and plastic.");
        declare(about);
    }

    void prepare(Setup& setup) {
        RoughCoat::prepare(setup);
        if (distribution == Distribution::ggx) measure<Distribution::ggx>();
        if (distribution == Distribution::beckmann) measure<Distribution::beckmann>();
    }

    template <Distribution Kind>
    void measure() {
        for (int i = 0; i < terms; ++i) {
            const float cos2 = square(square(nodes[i]));
            differences[i] = integrate_facets<Kind, 128>(alpha, eta, cos2, cos2).transmitted;
        }
        for (int order = 1; order < terms; ++order) {
            for (int i = terms - 1; i >= order; --i) {
                differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
            }
        }
        // Mitsuba's average gives the head-on direction 1/64 of the weight, and scenes' colours were chosen with it.
        trapped = lerp(integrate_facets<Kind, 1024>(alpha, 1 / eta, 0, 1).reflected,
                       integrate_facets<Kind, 128>(alpha, 1 / eta, 1, 1).reflected, 1.0F / 64);
    }

    LUCIDA_KERNEL float transmittance(float cosine) const {
        if (is_smooth()) return Coat::transmittance(cosine);
        const float x = safe_sqrt(cosine);
        constexpr auto places = nodes;
        float sum = 0;
#pragma GCC unroll 7
        for (int i = terms - 1; i >= 0; --i) sum = sum * (x - places[i]) + differences[i];
        // Never quite 1, so that the coat is always sampled.
        return clamp(sum, 0.0F, 0.999F);
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::RoughPlastic, "roughplastic")
