#include "trace/quads.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace lucida {
namespace {

/// Partners are sought within runs of this many triangles, whose tables stay in the cache.
constexpr uint32_t run_length = 1U << 15U;
/// In place of a partner, for a triangle that begins no quad.
constexpr uint32_t passed_over = Quad::alone - 1;

Quad lone_quad(const Corners& corners, uint32_t id) {
    const auto edge = [&](int apex) { return length_squared(corners[(apex + 1) % 3] - corners[(apex + 2) % 3]); };
    const int apex = std::ranges::max({0, 1, 2}, {}, edge);
    const auto [b, c] = std::ranges::minmax(corners[(apex + 1) % 3], corners[(apex + 2) % 3], {},
                                            [](Vec3 p) { return std::tuple{p.x, p.y, p.z}; });
    return {.a = corners[apex], .id = id, .b = b, .c = c, .d = corners[apex]};
}

struct Edge {
    Vec3 from;
    Vec3 to;
    uint32_t mesh = 0;

    friend bool operator==(const Edge&, const Edge&) = default;
};

uint32_t hash_of(const Edge& edge) {
    const auto mixed = [](Vec3 p) { return hash(bits_of(p.x)) + hash(bits_of(p.y), bits_of(p.z)); };
    return hash(mixed(edge.from) + edge.mesh, mixed(edge.to));
}

/// Sets the partners of the triangles from `first` on, and counts their quads.
uint32_t find_partners(const Triangles& triangles, uint32_t first, std::span<uint32_t> partners) {
    std::vector<Edge> edges(partners.size());
    // An edge finds the latest unpaired triangle at its place in the table. The few that collide stay single.
    std::vector<uint32_t> waiting(std::bit_ceil(partners.size()) * 4, Quad::alone);
    uint32_t quads = 0;
    for (uint32_t i = 0; i < partners.size(); ++i) {
        const Quad quad = lone_quad(triangles.corners(first + i), i);
        partners[i] = passed_over;
        if (!is_finite(quad.a) || !is_finite(quad.b) || !is_finite(quad.c)) continue;
        edges[i] = {quad.b, quad.c, triangles.mesh_of(first + i)};
        uint32_t& other = waiting[hash_of(edges[i]) & (waiting.size() - 1)];
        if (other != Quad::alone && edges[other] == edges[i]) {
            partners[std::exchange(other, Quad::alone)] = first + i;
        } else {
            partners[other = i] = Quad::alone;
            ++quads;
        }
    }
    return quads;
}

}  // namespace

Buffer make_quads(const Triangles& triangles) {
    std::vector<uint32_t> partners(triangles.count);
    const uint32_t runs = (triangles.count + run_length - 1) / run_length;
    const auto length_of = [&](uint32_t run) { return std::min(run_length, triangles.count - run * run_length); };
    std::vector<std::size_t> starts(runs + 1);
    tbb::parallel_for(0U, runs, [&](uint32_t run) {
        const uint32_t first = run * run_length;
        starts[run + 1] = find_partners(triangles, first, std::span(partners).subspan(first, length_of(run)));
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    Buffer memory(starts.back() * sizeof(Quad));
    tbb::parallel_for(0U, runs, [&](uint32_t run) {
        Quad* next = memory.as<Quad>().data() + starts[run];
        for (uint32_t id = run * run_length, end = id + length_of(run); id < end; ++id) {
            if (partners[id] == passed_over) continue;
            Quad& quad = *next++ = lone_quad(triangles.corners(id), id);
            quad.neighbour = partners[id];
            if (quad.neighbour != Quad::alone) quad.d = lone_quad(triangles.corners(quad.neighbour), 0).a;
        }
    });
    return memory;
}

}  // namespace lucida
