/// The values that integrators and core's services exchange, one in each lane. All are in world space.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/select.h>
#include <lucida/plugin/object.h>

namespace lucida {

inline constexpr uint32_t no_index = ~0U;

/// A ray whose `t_max` is not positive is skipped, and hits nothing.
struct Ray {
    Vec3 origin{};
    float t_max = infinity;
    Vec3 direction{};  ///< A unit vector.
    float time = 0;
};

struct Hit {
    float t = infinity;
    uint32_t primitive = no_index;
    uint32_t instance = 0;
    uint32_t part = 0;

    LUCIDA_KERNEL bool found() const { return primitive != no_index; }
};

/// Which sample a path belongs to, and where it stands in that sample's random numbers.
struct SampleId {
    uint32_t slot = 0;   ///< Where its light is added.
    uint32_t pixel = 0;  ///< A hash of the pixel and the seed.
    uint32_t index = 0;
    uint32_t dimension = 0;
};

/// For a miss, the ids are none and the rest means nothing.
struct Surface {
    Vec3 position{};
    float error = 0;
    Vec3 normal{};  ///< Of the geometry, on the shading normal's side.
    Vec3 shading_normal{};
    Vec3 dpdu{};
    Vec3 dpdv{};
    Vec2 uv{};
    Vec2 barycentric{};
    uint32_t primitive = no_index;
    uint32_t instance = 0;
    ObjectId material = ObjectId::none;
    ObjectId light = ObjectId::none;
    ObjectId interior = ObjectId::none;  ///< The medium behind the normal.
    ObjectId exterior = ObjectId::none;
    /// How far along `normal` lies the curved surface that a mesh's vertex normals imply.
    float bulge = 0;

    /// The nearest point on `direction`'s side from which a ray is clear of this surface.
    LUCIDA_KERNEL Vec3 leaving(Vec3 direction) const {
        return position + normal * copysign(error, dot(direction, normal));
    }
    LUCIDA_KERNEL Ray ray(Vec3 direction, float time) const { return {leaving(direction), infinity, direction, time}; }

    /// `leaving`, for light that the surface scatters. A direction that the curved surface allows but the facet blocks
    /// starts on the curved one, or coarse meshes would show stepped shadows and black rims (after Hanika 2021,
    /// "Hacking the Shadow Terminator").
    LUCIDA_KERNEL Vec3 scattering(Vec3 direction) const {
        const bool blocked = min(-bulge * dot(direction, normal), bulge * dot(direction, shading_normal)) > 0;
        return position + normal * (blocked ? bulge + copysign(error, bulge) : copysign(error, dot(direction, normal)));
    }
    LUCIDA_KERNEL Ray bounce(Vec3 direction, float time, bool straight) const {
        return {select(straight, leaving(direction), scattering(direction)), infinity, direction, time};
    }
};

/// A point that asks for light.
struct Receiver {
    Vec3 position{};
    /// Lights below this unit normal are never chosen. Zero takes light from all sides.
    Vec3 normal{};
    float time = 0;
};

/// Light that reaches a Receiver, if nothing is in the way.
struct Illumination {
    Color weight{};  ///< Radiance over pdf; black if the sample failed.
    /// Over solid angle, with the choice of the light. Infinite for a light that no ray can hit.
    float pdf = 0;
    Vec3 direction{};
    float distance = 0;  ///< Infinite for a distant light.
    Vec3 target{};       ///< Where a shadow ray ends, clear of the light's own surface; unused for a distant light.
    uint32_t emitter = no_index;

    LUCIDA_KERNEL Ray shadow_ray(Vec3 origin, float time) const {
        const float gap = length(target - origin);
        const bool near = distance < infinity;
        // Traversal's distances are good to some tens of roundings.
        return {origin, near ? gap * (1 - 256 * rounding_error) : infinity,
                select(near, (target - origin) / gap, direction), time};
    }
};

/// Light that a ray has found.
struct Emission {
    Color radiance{};
    float pdf = 0;  ///< The `Illumination::pdf` with which the ray's Receiver would have sampled it.
};

}  // namespace lucida
