/// Light from a latitude-longitude image: u = atan2(x, -z) / 2 pi and v = acos(y) / pi, with the first and last rows
/// on the poles. The uv of its samples count from the centre of the first pixel.
#pragma once

#include "aim.h"
#include "grid_sampler.h"

#include <lucida/texels.h>

namespace lucida {

struct Environment {
    Affine to_world;
    TexelFormat format = TexelFormat::floats;
    Texels texels;
    GridSampler sampler;
    float mean_luminance = 0;

    /// Once the members above `sampler` are set.
    void prepare_sampling(Setup& setup) {
        require_invertible(setup, to_world);
        // The cells lie between pixel centres. Small images get several for each, to follow the interpolation.
        const int parts = clamp(512 / max(texels.width, texels.height), 1, 8);
        const int rows = max(texels.height - 1, 1) * parts;
        std::vector<float> upper(texels.width + 1);
        std::vector<float> lower(texels.width + 1);
        read_luminance(0, lower);
        double sum = 0;
        sampler = GridSampler(setup, texels.width * parts, rows, [&](int row, std::span<float> weights) {
            if (row % parts == 0) {
                upper.swap(lower);
                read_luminance(min(row / parts + 1, texels.height - 1), lower);
            }
            const auto middle = [](int part, int count) {
                return (static_cast<float>(part) + 0.5F) / static_cast<float>(count);
            };
            const float down = middle(row % parts, parts);
            const float sine = sin(pi * middle(row, rows));
            for (int part = 0; part < parts; ++part) {
                const float across = middle(part, parts);
                for (int x = 0; x < texels.width; ++x) {
                    weights[x * parts + part] =
                        sine * lerp(lerp(upper[x], upper[x + 1], across), lerp(lower[x], lower[x + 1], across), down);
                }
            }
            sum += std::reduce(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
        });
        mean_luminance = static_cast<float>(sum / rows) * pi / 2;
    }

    /// In the image's own space.
    LUCIDA_KERNEL Vec3 direction_at(Vec2 uv) const {
        const SinCos turn = sincos(2 * pi * (uv.x + half_pixel()));
        const SinCos tilt = sincos(pi * uv.y);
        return {tilt.sin * turn.sin, tilt.cos, -tilt.sin * turn.cos};
    }

    LUCIDA_KERNEL LightSample sample(Vec3 /*from*/, Vec2 random) const {
        const GridSampler::Point point = sampler.sample(random);
        const Vec3 local = direction_at(point.uv);
        const Vec3 world = to_world.vector(local);
        const float stretch = length(world);
        return {.direction = world / stretch, .pdf = over_solid_angle(point.density, local, stretch), .uv = point.uv};
    }

    LUCIDA_KERNEL LightSample locate(Vec3 direction) const {
        const Vec3 unscaled = to_world.inverse_vector(direction);
        const float stretch = 1 / length(unscaled);
        const Vec3 local = unscaled * stretch;
        const Vec2 uv{fract(atan2(local.x, -local.z) * (inv_pi / 2) - half_pixel()),
                      atan2(sine_of(local), local.y) * inv_pi};
        return {.direction = direction, .pdf = over_solid_angle(sampler.density(uv), local, stretch), .uv = uv};
    }

    LUCIDA_KERNEL Color color_at(Vec2 uv) const {
        const float x = clamp(uv.x, 0.0F, below_one) * static_cast<float>(texels.width);
        const float y = clamp(uv.y, 0.0F, 1.0F) * static_cast<float>(texels.height - 1);
        const Color c =
            texels
                .bilinear(format, TexelSpan::around(x, texels.width, true), TexelSpan::around(y, texels.height, false))
                .color;
        return {usable(c.r), usable(c.g), usable(c.b)};
    }

private:
    /// Photographs hold stray negative, infinite and undefined pixels.
    LUCIDA_KERNEL static float usable(float value) { return value > 0 && value < 1e30F ? value : 0; }
    LUCIDA_KERNEL static float sine_of(Vec3 local) { return sqrt(square(local.x) + square(local.z)); }
    LUCIDA_KERNEL float half_pixel() const { return 0.5F / static_cast<float>(texels.width); }

    /// `stretch` is the length that `to_world` gives the unit vector `local`.
    LUCIDA_KERNEL float over_solid_angle(float density, Vec3 local, float stretch) const {
        const float crowding = stretch * stretch * stretch / abs(to_world.determinant());
        return density * crowding / (2 * pi * pi * max(sine_of(local), 1e-6F));
    }

    /// With the first pixel again at the end.
    void read_luminance(int row, std::span<float> out) const {
        for (int x = 0; x < texels.width; ++x) {
            const Color c = texels.at(format, row * texels.width + x).color;
            out[x] = luminance({usable(c.r), usable(c.g), usable(c.b)});
        }
        out.back() = out.front();
    }
};

}  // namespace lucida
