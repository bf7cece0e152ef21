/// Samples directions from a latitude-longitude grid: u = atan2(x, -z) / 2 pi and v = acos(y) / pi.
#pragma once

#include "aim.h"
#include "grid_sampler.h"

namespace lucida {

/// The middle of one of `count` equal parts of [0, 1].
inline float middle_of(int part, int count) { return (static_cast<float>(part) + 0.5F) / static_cast<float>(count); }

struct Environment {
    Affine to_world;
    float first_u = 0;  ///< Where the grid begins; the uv of samples count from there.
    GridSampler sampler;
    float mean_luminance = 0;

    /// `fill_row(row, std::span<float>)` gives the luminance in each cell, for the rows in order, twice over.
    /// `compensate` leaves more of the dim parts to the materials' own samples (Karlik et al. 2019, "MIS
    /// Compensation"). They keep a quarter of their weight, for integrators that sample only lights.
    template <class FillRow>
    void prepare_sampling(Setup& setup, int columns, int rows, bool compensate, FillRow fill_row) {
        require_invertible(setup, to_world);
        const auto sine = [rows](int row) { return sin(pi * middle_of(row, rows)); };
        std::vector<float> cells(columns);
        double sum = 0;
        for (int row = 0; row < rows; ++row) {
            fill_row(row, std::span(cells));
            sum += std::reduce(cells.begin(), cells.end(), 0.0) * sine(row);
        }
        mean_luminance = static_cast<float>(sum / columns / rows) * pi / 2;

        const float level = compensate ? mean_luminance : 0;
        sampler = GridSampler(setup, columns, rows, [&](int row, std::span<float> weights) {
            fill_row(row, weights);
            const float area = sine(row);
            for (float& weight : weights) weight = max(weight - level, weight / 4) * area;
        });
    }

    /// In the grid's own space.
    LUCIDA_KERNEL Vec3 direction_at(Vec2 uv) const {
        const SinCos turn = sincos(2 * pi * (uv.x + first_u));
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
        const Vec2 uv{fract(atan2(local.x, -local.z) * (inv_pi / 2) - first_u),
                      atan2(sine_of(local), local.y) * inv_pi};
        return {.direction = direction, .pdf = over_solid_angle(sampler.density(uv), local, stretch), .uv = uv};
    }

private:
    LUCIDA_KERNEL static float sine_of(Vec3 local) { return sqrt(square(local.x) + square(local.z)); }

    /// `stretch` is the length that `to_world` gives the unit vector `local`.
    LUCIDA_KERNEL float over_solid_angle(float density, Vec3 local, float stretch) const {
        const float crowding = stretch * stretch * stretch / abs(to_world.determinant());
        return density * crowding / (2 * pi * pi * max(sine_of(local), 1e-6F));
    }
};

}  // namespace lucida
