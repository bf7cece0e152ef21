#include "trace/shuffle.h"
#include "trace/traversal.h"

namespace lucida {

void intersect_piece(const Tree& tree, const Instance* instance, Hit piece, Scratch& scratch, Query query, int count,
                     Lanes<Ray> rays, Lanes<Hit> hits) {
    const Tree::Member& member = tree.member_of(piece.primitive);
    const Scratch::Scope scope(scratch);
    const auto segments = scratch.lanes<Segment>(count);
    const Unmap to_local = member.to_local;
    for_each(count, [=](Lane i) {
        segments.set(i, to_local({rays[i].origin, 0, rays[i].direction, just_beyond(hits[i].t)}));
    });
    for (int i = 0; instance != nullptr && i < count; ++i) {
        const Unmap to_tree(instance->pose(rays[i].time));
        segments.set(i, to_local(to_tree({rays[i].origin, 0, rays[i].direction, segments[i].t_max})));
    }

    const Columns parameters = same_row(scratch, member.row(piece.primitive), member.row_words);
    const auto found = scratch.lanes<Intersection>(count);
    member.primitive->intersect({count, segments, found, parameters});
    const float kept = query == Query::any ? 0 : 1;
    for_each(count, [=](Lane i) {
        const Hit old = hits[i];
        const Hit hit{found[i].t, piece.primitive, piece.instance, found[i].part};
        hits.set(i, select(precedes(hit, old), Hit{hit.t * kept, hit.primitive, hit.instance, hit.part}, old));
    });
}

void World::complete() {
    top = build_hierarchy({.items = static_cast<uint32_t>(instances.size()), .item_bounds = [this](uint32_t index) {
                               if (index == 0) return Bounds{};
                               return instances[index].sweep(instances[index].geometry->tree->hierarchy.bounds);
                           }});
    for (uint32_t index = 0; index < instances.size(); ++index) {
        for (const uint32_t piece : instances[index].geometry->tree->endless) {
            endless.push_back({.primitive = piece, .instance = index});
        }
    }
    for (const auto& geometry : geometries) {
        const Tree& tree = *geometry->tree;
        instanced_stack_depth = max(instanced_stack_depth, top.stack_depth + 1 + tree.hierarchy.stack_depth);
        has_pieces |= tree.primitives > tree.triangles;
        has_triangles |= tree.triangles > 0;
    }
}

void trace(const World& world, Scratch& scratch, Query query, bool coherent, int count, Lanes<Ray> rays,
           Lanes<Hit> hits) {
    for_each(count, [=](Lane i) { hits.set(i, first_guess(rays[i], i.index() < count)); });
    for (const Hit& piece : world.endless) {
        const Instance& instance = world.instances[piece.instance];
        intersect_piece(*instance.geometry->tree, piece.instance == 0 ? nullptr : &instance, piece, scratch, query,
                        count, rays, hits);
    }
    if (const Tree& tree = world.main_tree(); tree.hierarchy.nodes != nullptr) {
        if (tree.hierarchy.is_tiny) {
            trace_tiny_tree(tree, scratch, query, count, rays, hits);
        } else if (coherent) {
            trace_packets(world, scratch, query, count, rays, hits);
        } else {
            walk_main_tree(world, scratch, query, count, rays, hits);
        }
    }
    if (world.top.nodes != nullptr) walk_instances(world, scratch, query, count, rays, hits);
    if (query == Query::any) return;
    const auto distances = hits[&Hit::t];
    for_each(count, [=](Lane i) { distances.set(i, hits[i].found() ? hits[i].t : infinity); });
}

}  // namespace lucida
