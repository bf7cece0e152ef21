/// Stands between integrators and materials, with the corrections that all materials share.

#include "render/shading_point.h"

namespace lucida {
namespace {

/// For a normal that a map has tilted: nothing may cross the smooth surface that does not cross the tilted one, and
/// grazing light fades as on a rough surface (Conty Estevez, Lecocq and Stein, Ray Tracing Gems, 12).
LUCIDA_KERNEL float tilt_shadowing(const ShadingPoint& point, Vec3 smooth_normal, Vec3 wi) {
    const auto tangent_squared = [](float cosine) LUCIDA_LAMBDA { return max(1 / (cosine * cosine) - 1, 0.0F); };
    const float tilt = dot(point.frame.z, smooth_normal);
    const float cosine = dot(wi, smooth_normal);
    const float roughness = min(tangent_squared(tilt) / 8, 1.0F);
    const float lit = 2 / (1 + sqrt(1 + roughness * tangent_squared(cosine)));
    return cosine * tilt * dot(wi, point.frame.z) > 0 ? lit : 0;
}

/// Radiance shrinks by eta^2 on its way out of a denser medium, and shading normals are not symmetric (Veach 1997, 5).
template <Transport Way, bool MayTilt>
LUCIDA_KERNEL float correction(const ShadingPoint& point, const Surface& surface, Vec3 wi, float eta) {
    const float shadowing = MayTilt && point.tilted ? tilt_shadowing(point, surface.shading_normal, wi) : 1;
    if constexpr (Way == Transport::from_camera) return shadowing / (eta * eta);
    const float below = abs(dot(point.frame.to_world(point.wo), surface.normal) * dot(wi, point.frame.z));
    return below > 0 ? shadowing * abs(point.wo.z * dot(wi, surface.normal)) / below : 0;
}

template <Transport Way, bool MayTilt>
struct Corrected {
    static void evaluations(const Shading& shading, Lanes<Vec3> wi, Lanes<Scattering> out) {
        for_each(shading.count, [wi, out, at = shading.points, on = shading.surfaces] LUCIDA_GPU(Lane i) {
            Scattering found = out[i];
            found.value *= correction<Way, MayTilt>(at[i], on[i], wi[i], found.eta);
            out.set(i, select(at[i].material != ObjectId::none, found, {}));
        });
    }

    static void bounces(const Shading& shading, Lanes<Bounce> out) {
        for_each(shading.count, [out, at = shading.points, on = shading.surfaces] LUCIDA_GPU(Lane i) {
            const ShadingPoint point = at[i];
            const Bounce sampled = out[i];
            const Bounce passing{-point.wo, has(point.lobes, Lobe::straight) ? 1.0F : 0.0F, 1, point.lobes};
            Bounce bounce = select(point.material != ObjectId::none, sampled, passing);
            bounce.wi = point.frame.to_world(bounce.wi);
            bounce.weight *=
                has(bounce.lobe, Lobe::straight) ? 1 : correction<Way, MayTilt>(point, on[i], bounce.wi, bounce.eta);
            out.set(i, bounce);
        });
    }
};

/// Calls `use` with the Corrected that applies, each compiled on its own.
template <class Use>
void with_correction(const WaveState& wave, Transport transport, const Use& use) {
    if (transport == Transport::from_light) return use(Corrected<Transport::from_light, true>());
    if (has_wrappers(wave)) return use(Corrected<Transport::from_camera, true>());
    use(Corrected<Transport::from_camera, false>());
}

}  // namespace

Shading Wave::shade(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces, Lanes<float> random) {
    Shading shading;
    shading.count = count;
    shading.surfaces = surfaces;
    shading.points = shading_points(state, count, arrival, surfaces, random);
    shading.materials = bind<Material>(count, shading.points[&ShadingPoint::material], surfaces);
    shading.state = &state;
    return shading;
}

void Shading::evaluate(Lanes<Vec3> wi, Lanes<Scattering> out, Transport transport) const {
    const Wave::Scope scope(*state);
    const auto pairs = Wave(*state).lanes<DirectionPair>(count);
    for_each(count, [=, at = points] LUCIDA_GPU(Lane i) { pairs.set(i, {at[i].wo, at[i].frame.to_local(wi[i])}); });
    materials.call(&Material::evaluate, pairs, out);
    with_correction(*state, transport, [&](auto corrected) { corrected.evaluations(*this, wi, out); });
}

void Shading::sample(Lanes<Random> random, Lanes<Bounce> out, Transport transport) const {
    const Wave::Scope scope(*state);
    const auto queries = Wave(*state).lanes<BounceQuery>(count);
    for_each(count, [=, at = points] LUCIDA_GPU(Lane i) { queries.set(i, {at[i].wo, random[i]}); });
    materials.call(&Material::sample, queries, out);
    with_correction(*state, transport, [&](auto corrected) { corrected.bounces(*this, out); });
}

void Shading::specular_rays(Lanes<SpecularRays> out) const {
    const auto at = points;
    materials.call(&Material::specular_rays, at[&ShadingPoint::wo], out);
    for_each(count, [=] LUCIDA_GPU(Lane i) {
        const ShadingPoint point = at[i];
        const auto in_world = [&](const SpecularRay& ray) LUCIDA_LAMBDA {
            return SpecularRay{point.frame.to_world(ray.wi), ray.weight / square(ray.eta), ray.eta};
        };
        const SpecularRays found{in_world(out[i].reflected), in_world(out[i].transmitted)};
        out.set(i, point.lists_specular_rays ? found : SpecularRays{});
    });
}

void Shading::appearance(Lanes<Appearance> out) const {
    const auto at = points;
    materials.call(&Material::appearance, at[&ShadingPoint::wo], out);
    for_each(count, [=] LUCIDA_GPU(Lane i) {
        const Appearance found = out[i];
        out.set(i, at[i].material != ObjectId::none ? found : Appearance{});
    });
}

void Shading::pass_through(Clear clear, Lanes<Color> out) const {
    const auto at = points;
    const Lobe passing = clear == Clear::straight ? Lobe::straight : Lobe::straight | Lobe::transmission;
    materials.call(&Material::pass_through, at[&ShadingPoint::wo], out);
    for_each(count, [=] LUCIDA_GPU(Lane i) {
        const Color found = out[i];
        const Color share = at[i].material != ObjectId::none ? found : Color(1);
        out.set(i, has(at[i].lobes, passing) ? share : Color(0));
    });
}

}  // namespace lucida
