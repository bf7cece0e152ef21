#pragma once

#include <lucida/integrator.h>

#include <array>
#include <bit>
#include <numeric>

namespace lucida {

struct Photon {
    Vec3 position{};  ///< Clear of its surface, on the lit side.
    int depth = 0;    ///< The surfaces that it met before this one.
    Vec3 wi{};        ///< Toward where it came from.
    Color power{};
    Flag caustic = false;  ///< Its last bounce was specular.
};

/// One pass's photons, in a hashed grid whose cells are as wide as a query. The order within a cell is the one given.
class PhotonMap final : public PassData {
public:
    /// How many photons stand for all those near a point.
    static constexpr int picks = 4;
    /// How far a surface may stray from the plane of a query, over the radius, and still count as flat.
    static constexpr float flatness = 0.1F;

    PhotonMap(const std::vector<std::vector<Photon>>& lists, float query_radius) : radius(query_radius) {
        std::size_t total = 0;
        for (const auto& list : lists) total += list.size();
        mask = std::bit_ceil(static_cast<uint32_t>(total / 2 + 64)) - 1;
        starts.resize(std::size_t{mask} + 3);
        for (const auto& list : lists) {
            for (const Photon& photon : list) ++starts[bucket(cell(photon.position)) + 2];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        photons.resize(total);
        for (const auto& list : lists) {
            for (const Photon& photon : list) photons[starts[bucket(cell(photon.position)) + 1]++] = photon;
        }
    }

    /// A photon within the radius, with the sum of the weights so far.
    struct Neighbour {
        uint32_t index = 0;
        float running_weight = 0;
    };

    /// Draws from the photons near a point, by their power, so that a material is asked only `picks` times however
    /// bright the caustic. Their powers become shares of the irradiance. Those from below `side` are left out.
    /// So are those off the point's plane, unless they are caustic: a camera path could hardly make up for those.
    std::array<Photon, picks> gather(const Surface& point, Vec3 side, int max_depth, float random,
                                     std::vector<Neighbour>& near) const {
        near.clear();
        const Cell low = cell(point.position - splat(radius));
        float total = 0;
        for (uint32_t corner = 0; corner < 8; ++corner) {
            const uint32_t at = bucket({low[0] + (corner & 1U), low[1] + (corner >> 1U & 1U), low[2] + (corner >> 2U)});
            for (uint32_t index = starts[at]; index < starts[at + 1]; ++index) {
                const Photon& photon = photons[index];
                const Vec3 offset = photon.position - point.position;
                if (length_squared(offset) >= square(radius)) continue;
                if (!photon.caustic && abs(dot(offset, point.normal)) > flatness * radius + 2 * point.error) continue;
                if (photon.depth > max_depth || dot(photon.wi, side) < 0) continue;
                near.push_back({index, total += mean(photon.power)});
            }
        }
        std::array<Photon, picks> drawn{};
        if (!(total > 0)) return drawn;
        auto next = near.begin();
        for (int k = 0; k < picks; ++k) {
            const float target = total * (static_cast<float>(k) + random) / picks;
            while (next->running_weight <= target && next + 1 != near.end()) ++next;
            drawn[k] = photons[next->index];
            drawn[k].power = drawn[k].power / mean(drawn[k].power) * (total / (picks * pi * square(radius)));
        }
        return drawn;
    }

    const float radius;

private:
    using Cell = std::array<uint32_t, 3>;

    Cell cell(Vec3 point) const {
        const auto along = [&](float x) {
            return static_cast<uint32_t>(static_cast<int>(clamp(floor(x / (2 * radius)), -1e9F, 1e9F)));
        };
        return {along(point.x), along(point.y), along(point.z)};
    }

    /// The low bits are the cell's parities, so the eight cells of a query never share a bucket.
    uint32_t bucket(const Cell& c) const {
        const uint32_t mixed =
            hash((c[0] >> 1U) * 0x8da6b343U + (c[1] >> 1U) * 0xd8163841U + (c[2] >> 1U) * 0xcb1ab31fU);
        return (mixed << 3U | (c[0] & 1U) | (c[1] & 1U) << 1U | (c[2] & 1U) << 2U) & mask;
    }

    uint32_t mask = 0;
    std::vector<uint32_t> starts;
    std::vector<Photon> photons;
};

}  // namespace lucida
