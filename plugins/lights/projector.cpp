#include "aim.h"

#include <lucida/field_of_view.h>
#include <lucida/texture.h>

namespace lucida {

/// A pinhole camera in reverse.
struct Projector {
    Color irradiance = 1;
    float scale = 1;
    Affine to_world;
    Vec2 window;  ///< The picture's size on the plane z = 1.

    LightExtent extent() const {
        const float half_angle = atan(sqrt(dot(window, window)) / 2);
        const float at_corner = pi * scale / (cos(half_angle) * square(cos(half_angle))) * length(to_world.z);
        return cone_extent(to_world, half_angle, strength_of(irradiance) * at_corner);
    }

    LUCIDA_KERNEL LightSample sample(Vec3 from) const {
        LightSample result = toward_point(from, to_world.origin);
        const Vec3 local = to_world.inverse_vector(-result.direction);
        result.uv = {0.5F - local.x / (local.z * window.x), 0.5F - local.y / (local.z * window.y)};
        return result;
    }

    LUCIDA_KERNEL Color radiance(const LightSample& at) const {
        const float depth = to_world.inverse_vector(-at.direction).z * at.distance;
        if (!(depth > 0 && max(abs(at.uv.x - 0.5F), abs(at.uv.y - 0.5F)) <= 0.5F)) return {};
        return irradiance * (pi * scale / (square(depth) * abs(dot(at.direction, to_world.z))));
    }
};

struct ProjectorParameters : Projector, FieldOfView {
    static void describe(Description<ProjectorParameters>& about) {
        about.summary("Casts a picture from one point, along its +Z.");
        about.textured(&Projector::irradiance, "irradiance", "The picture; pi times this arrives at z = 1")
            .at_least(0)
            .emission();
        about.value(&Projector::scale, "scale", "Multiplies the picture").at_least(0);
        FieldOfView::describe(about);
        about.value(&Projector::to_world, "to_world", "Places and aims the light");
    }
};

/// Written out, because a struct that holds text cannot travel in lanes: only the Projector within it does.
class ProjectorLight final : public Adapter<Light, Projector> {
public:
    explicit ProjectorLight(Setup& setup, std::vector<TextureSlot> slots = {}) : Adapter(read(setup, slots)) {
        texture_slots = std::move(slots);
        extent = self.extent();
    }

    void sample(const Batch<LightQuery, LightSample>& batch) const override {
        run(batch, [] LUCIDA_GPU(const Projector& light, const LightQuery& query) { return light.sample(query.from); });
    }

    void locate(const Batch<Vec3, LightSample>& /*batch*/) const override {}

    void radiance(const Batch<LightSample, Color>& batch) const override {
        run(batch, [] LUCIDA_GPU(const Projector& light, const LightSample& at) { return light.radiance(at); });
    }

private:
    static Projector read(Setup& setup, std::vector<TextureSlot>& slots) {
        const auto given = configured<ProjectorParameters>(setup, slots);
        require_invertible(setup, given.to_world);
        const Ref<Texture> picture{slots.empty() ? ObjectId::none : slots.front().texture};
        return {given.irradiance, given.scale, given.to_world,
                given.window_for(setup, picture ? setup[picture].aspect : 1)};
    }
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::ProjectorLight, lucida::ProjectorParameters, "projector")
