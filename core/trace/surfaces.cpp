#include "trace/hit_surface.h"

#include <algorithm>

namespace lucida {
namespace {

/// Few enough lanes that their vertices stay in the nearest cache.
constexpr int lanes_at_once = 128;
constexpr std::size_t cached_records = 1024;

void move_instanced(const World& world, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits,
                    Lanes<TriangleHit> triangles) {
    auto* const poses = scratch.array<Affine>(count);
    for (int i = 0; i < count; ++i) poses[i] = world.instances[hits[i].instance].pose(rays[i].time);
    const auto maps = scratch.lanes<Affine>(count);
    load_rows(count, words_of(*poses), words_in<Affine>, maps);
    for_each(count, [=](Lane i) {
        const TriangleHit before = triangles[i];
        const TriangleHit after = moved(maps[i], before);
        triangles.set(i, select(hits[i].instance == 0, before, after));
    });
}

void triangle_surfaces(const World& world, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits,
                       Lanes<Surface> out) {
    const Scratch::Scope scope(scratch);
    const Word* rows[4][lanes_at_once];
    const bool instanced = world.instances.size() > 1;
    const auto numbers = scratch.lanes<uint32_t>(count);
    for_each(count, [=](Lane i) { numbers.set(i, hits[i].primitive); });
    const auto find_rows = [&](int i, std::span<const Tree::Record> records, const Part* parts) {
        const Tree::Record& record = records[std::min<std::size_t>(numbers.data[i], records.size() - 1)];
        const Part& part = parts[record.member];
        const Vertex* const vertices = part.vertices;
        for (int c = 0; c < 3; ++c) {
            rows[c][i] = words_of(vertices[record.corners[c]]);
            __builtin_prefetch(rows[c][i]);
        }
        rows[3][i] = words_of(part.finish);
    };
    if (instanced) {
        for (int i = 0; i < count; ++i) {
            const Geometry& geometry = *world.instances[hits[i].instance].geometry;
            find_rows(i, geometry.tree->records, geometry.parts.data());
        }
    } else {
        const auto records = world.main_tree().records;
        const Part* const parts = world.instances.front().geometry->parts.data();
        if (records.size() > cached_records) {
            for (int i = 0; i < count; ++i)
                __builtin_prefetch(&records[std::min<std::size_t>(numbers.data[i], records.size() - 1)]);
        }
        for (int i = 0; i < count; ++i) find_rows(i, records, parts);
    }
    const auto triangles = scratch.lanes<TriangleHit>(count);
    gather_rows(count, rows[0], triangles[&TriangleHit::a]);
    gather_rows(count, rows[1], triangles[&TriangleHit::b]);
    gather_rows(count, rows[2], triangles[&TriangleHit::c]);
    gather_rows(count, rows[3], triangles[&TriangleHit::finish]);
    const Word zero = 0;
    broadcast_row(count, &zero, triangles[&TriangleHit::slack]);
    if (instanced) move_instanced(world, scratch, count, rays, hits, triangles);
    for_each(count, [=](Lane i) { out.set(i, triangle_surface(triangles[i], rays[i], hits[i])); });
}

void piece_surfaces(Scratch& scratch, const PlacedPieces& pieces, Lanes<Ray> rays, Lanes<Hit> hits,
                    Lanes<Surface> out) {
    const auto queries = scratch.lanes<SurfaceQuery>(pieces.count);
    const auto points = scratch.lanes<SurfacePoint>(pieces.count);
    for_each(pieces.count, [=](Lane i) { queries.set(i, piece_query(pieces.to_world[i], rays[i], hits[i])); });
    pieces.primitive->surface({pieces.count, queries, points, pieces.parameters});
    for_each(pieces.count,
             [=](Lane i) { out.set(i, piece_surface(pieces.to_world[i], pieces.finishes[i], points[i], hits[i])); });
}

}  // namespace

void for_each_piece_group(const World& world, Scratch& scratch, int count, Lanes<uint32_t> instances,
                          Lanes<uint32_t> primitives, Lanes<float> times,
                          const std::function<void(LaneList, const PlacedPieces&)>& visit) {
    const Scratch::Scope scope(scratch);
    const auto marks = scratch.lanes<Flag>(count);
    for_each(count, [=, first_piece = world.main_tree().triangles](Lane i) {
        marks.set(i, primitives[i] != no_index && (primitives[i] >= first_piece || instances[i] != 0));
    });
    const LaneList candidates = marked_lanes(scratch, count, marks);
    const int found = static_cast<int>(candidates.size());
    auto* const keys = scratch.array<uint32_t>(found);
    auto* const piece_rows = scratch.array<const Word*>(found);
    auto* const map_rows = scratch.array<const Word*>(found);
    auto* const finish_rows = scratch.array<const Word*>(found);
    bool mapped = world.instances.size() > 1;
    // A member is large, and is not read here.
    const auto note = [=, &mapped](int k, uint32_t number, const Tree& tree, const Part* parts) {
        const uint32_t index = tree.records[number].member;
        const Tree::Piece piece = tree.pieces[number - tree.triangles];
        map_rows[k] = words_of(tree.members[index].to_tree);
        finish_rows[k] = words_of(parts[index].finish);
        piece_rows[k] = piece.row;
        keys[k] = piece.group;
        mapped |= piece.is_mapped;
    };
    if (world.instances.size() == 1) {
        const Tree& tree = world.main_tree();
        const Part* const parts = world.instances.front().geometry->parts.data();
        for (int k = 0; k < found; ++k) note(k, primitives[candidates[k]], tree, parts);
    } else {
        auto* const poses = scratch.array<Affine>(found);
        for (int k = 0; k < found; ++k) {
            const Lane lane = Lane::at(candidates[k]);
            const Instance& instance = world.instances[instances[lane]];
            const Tree& tree = *instance.geometry->tree;
            keys[k] = 0;
            if (primitives[lane] < tree.triangles) continue;
            note(k, primitives[lane], tree, instance.geometry->parts.data());
            if (instances[lane] != 0)
                map_rows[k] =
                    words_of(poses[k] = instance.pose(times[lane]) * tree.member_of(primitives[lane]).to_tree);
        }
    }
    for (const LaneList group : partition(scratch, found, keys)) {
        const Scratch::Scope group_scope(scratch);
        const int size = static_cast<int>(group.size());
        const auto of_group = [&](auto* all) { return picked(scratch, group, found, all); };
        const int first = candidates[group[0]];
        const Primitive& primitive =
            *world.instances[instances[first]].geometry->tree->member_of(primitives[first]).primitive;
        const PlacedPieces pieces{size, &primitive, scratch.columns(size, primitive.row_words),
                                  mapped ? scratch.lanes<Affine>(size) : same_in_all(scratch, Affine{}),
                                  scratch.lanes<Finish>(size)};
        gather_rows(size, of_group(piece_rows), pieces.parameters);
        if (mapped) gather_rows(size, of_group(map_rows), pieces.to_world);
        gather_rows(size, of_group(finish_rows), pieces.finishes);
        visit({of_group(candidates.data()), group.size()}, pieces);
    }
}

void find_surfaces(const World& world, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits,
                   Lanes<Surface> out) {
    if (world.has_triangles) {
        for (int first = 0; first < count; first += lanes_at_once) {
            triangle_surfaces(world, scratch, min(count - first, lanes_at_once), rays.from(first), hits.from(first),
                              out.from(first));
        }
    } else {
        for_each(count, [=](Lane i) { out.set(i, {}); });
    }
    if (!world.has_pieces) return;
    for_each_piece_group(world, scratch, count, hits[&Hit::instance], hits[&Hit::primitive], rays[&Ray::time],
                         [&](LaneList lanes, const PlacedPieces& pieces) {
                             if (pieces.count == count) return piece_surfaces(scratch, pieces, rays, hits, out);
                             const auto found = scratch.lanes<Surface>(pieces.count);
                             piece_surfaces(scratch, pieces, gathered(scratch, lanes, rays),
                                            gathered(scratch, lanes, hits), found);
                             scatter_lanes(lanes, found, out);
                         });
}

}  // namespace lucida
