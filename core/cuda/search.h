/// One ray's search through the whole scene. It cannot call a plugin, so it lists the nearest few pieces whose boxes
/// it enters; once those have been tested, another search goes on beyond them.
#pragma once

#include "cuda/stage.h"
#include "trace/traversal.h"

namespace lucida::gpu {

inline constexpr int pieces_at_once = 4;

/// What a search leaves for the plugins and for the next search. A piece is named as a Hit at the entry to its box.
struct Backlog {
    Hit last{};           ///< This piece and all before it have been listed.
    float resume_at = 0;  ///< The entry of the nearest piece that found no room.
};

struct Searches {
    Stage stage;
    int count = 0;
    Lanes<Ray> rays;
    Lanes<Hit> hits;     ///< If null, the light of a ray that hits is put out.
    Lanes<Color> light;  ///< Null when the nearest hit is wanted.
    /// The rest are null in a scene without pieces.
    Lanes<int> listed{};
    Lanes<Hit> pieces{};  ///< The first of each ray, then the second, and so on.
    /// These two are also null where all pieces fit in one list.
    Lanes<Backlog> backlog{};
    Lanes<Flag> unfinished{};
    bool resumes = false;

    LUCIDA_KERNEL int place_of(int ray, int k) const { return k * padded(count) + ray; }
};

template <Query Wanted, bool Instanced, bool WithPieces>
class Search {
public:
    /// Blocks that a multiprocessor is to hold, which limits their registers.
    static constexpr int resident_blocks = Instanced ? 4 : WithPieces ? 6 : 8;
    static constexpr int stack_size = CompressedTree::deepest * (Instanced ? 2 : 1);

    /// False if there is nothing to do for this ray, and `finish` must not be called.
    __device__ bool begin(const Searches& all, int ray_index) {
        index = ray_index;
        if (WithPieces && all.resumes && !all.unfinished[index]) {
            all.listed.set(index, 0);
            return false;
        }
        const Ray ray = all.rays[index];
        hit = first_guess(ray, Wanted == Query::nearest || !is_black(all.light[index]));
        if constexpr (WithPieces) begin_list(all);
        if (!(hit.t > 0)) {
            finish(all);
            return false;
        }
        depth = 0;
        if constexpr (Instanced) outer = {Siblings::root_of(all.stage.top), Siblings::none(), 0};
        enter(0, all.stage.main.tree, ray.origin, ray.direction);
        return true;
    }

    __device__ bool at_leaf() const { return walk.leaves.any(); }

    __device__ void visit_node(Siblings* stack) {
        if (walk.nodes.any()) walk.visit_node(stack, depth, WithPieces ? min(hit.t, resume_at) : hit.t);
    }

    __device__ void visit_leaf(const Searches& all) {
        const Quad leaf = walk.next_leaf();
        if (Instanced && instance == between_instances) return enter_instance(all, leaf.id);
        if (WithPieces && leaf.is_item != 0) return list({walk.entry_to(leaf), leaf.id, instance});
        walk.test(leaf, Instanced ? instance : 0, hit);
        if (Wanted == Query::any && hit.found()) walk.leaves = Siblings::none();
    }

    /// Turns to what waits on the stack, if need be. False at the end.
    __device__ bool go_on(const Searches& all, const Siblings* stack) {
        if (Wanted == Query::any && hit.found()) return false;
        if (walk.leaves.any() || walk.nodes.any()) return true;
        const bool inside = Instanced && instance != between_instances;
        if (depth > (inside ? outer.depth : 0)) {
            walk.nodes = stack[--depth];
            return true;
        }
        if (!inside) return false;
        if (instance != 0) walk.aim(all.rays[index].origin, all.rays[index].direction);
        instance = between_instances;
        walk.tree = all.stage.top;
        walk.nodes = outer.nodes;
        walk.leaves = outer.leaves;
        return true;
    }

    __device__ void finish(const Searches& all) const {
        if (Wanted == Query::any && !WithPieces && all.hits.data == nullptr) {
            if (hit.found()) all.light.set(index, 0);
            return;
        }
        all.hits.set(index, hit.found() ? hit : Hit{});
        if constexpr (WithPieces) {
            int listed = 0;
            const bool is_settled = Wanted == Query::any && hit.found();
            for (int k = 0; k < pieces_at_once; ++k) {
                if (is_settled || !(nearest[k].t <= hit.t * box_slack)) continue;
                all.pieces.set(all.place_of(index, k), nearest[k]);
                ++listed;
            }
            all.listed.set(index, listed);
            if (all.backlog.data != nullptr) all.backlog.set(index, {nearest[pieces_at_once - 1], resume_at});
        }
    }

private:
    static constexpr uint32_t between_instances = no_index;

    __device__ void enter(uint32_t which, TreeView tree, Vec3 origin, Vec3 direction) {
        instance = which;
        walk.tree = tree;
        walk.aim(origin, direction);
        walk.nodes = Siblings::root_of(tree);
        walk.leaves = Siblings::none();
    }

    __device__ void enter_instance(const Searches& all, uint32_t which) {
        const Ray ray = all.rays[index];
        const Placed& placed = all.stage.instances[which];
        const Segment local = Unmap(placed.pose.at(ray.time))({ray.origin, 0, ray.direction});
        // An instance scaled to nothing is passed over.
        if (!is_finite(local.origin + local.direction)) return;
        outer = {walk.nodes, walk.leaves, depth};
        enter(which, placed.shapes.tree, local.origin, local.direction);
    }

    __device__ void begin_list(const Searches& all) {
        for (Hit& piece : nearest) piece = {};
        resume_at = infinity;
        last = all.resumes ? all.backlog[index].last : Hit{};
        if (all.resumes && all.hits[index].found()) hit = all.hits[index];
        for (int i = 0; i < all.stage.endless_count && hit.t > 0; ++i) {
            list({0, all.stage.endless[i].primitive, all.stage.endless[i].instance});
        }
    }

    __device__ void list(Hit piece) {
        if (last.found() && !precedes(last, piece)) return;
        for (Hit& kept : nearest) {
            if (!precedes(piece, kept)) continue;
            const Hit later = kept;
            kept = piece;
            piece = later;
        }
        resume_at = min(resume_at, piece.t);
    }

    struct Outer {
        Siblings nodes;
        Siblings leaves;
        int depth;
    };

    TreeWalk walk;
    Hit hit;
    int index = 0;
    int depth = 0;
    uint32_t instance = 0;
    Outer outer{};  ///< Where the walk through the tree of instances rests.
    Hit last;
    Hit nearest[pieces_at_once];
    float resume_at = infinity;
};

}  // namespace lucida::gpu
