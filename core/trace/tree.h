/// Shapes that stand still relative to each other, in one hierarchy. It knows nothing of materials.
#pragma once

#include <lucida/primitive.h>

#include "trace/hierarchy.h"

#include <memory>

namespace lucida {

/// A primitive and where it stands in a Tree.
struct Placement {
    Affine to_tree{};
    uint64_t key = 0;  ///< Equal for equal placements.
    std::shared_ptr<const Primitive> primitive{};
    uint32_t group = 0;  ///< Equal for primitives that one call can serve; never zero.
};

/// Undoes an Affine, subtracting first.
struct Unmap {
    Affine inverse;  ///< The linear part's inverse, with the map's own origin.

    Unmap() = default;
    LUCIDA_KERNEL explicit Unmap(const Affine& map)
        : inverse{map.inverse_vector({1, 0, 0}), map.inverse_vector({0, 1, 0}), map.inverse_vector({0, 0, 1}),
                  map.origin} {}

    LUCIDA_KERNEL Segment operator()(const Segment& ray) const {
        return {inverse.vector(ray.origin - inverse.origin), ray.t_min, inverse.vector(ray.direction), ray.t_max};
    }
};

class Tree {
public:
    struct Member : Placement {
        uint32_t first = 0;  ///< Its first primitive's number.
        int row_words = 0;
        const Word* rows = nullptr;
        bool is_mapped = false;
        bool is_hidden = false;
        Unmap to_local;
        const Vertex* vertices = nullptr;  ///< In the tree's space.
        Bounds bounds;

        const Word* row(uint32_t number) const { return rows + std::size_t{number - first} * row_words; }
    };

    /// A triangle's vertices; zeros for a piece.
    struct Record {
        Triangle corners{};
        uint32_t member = 0;
    };

    /// All that traversal needs of a piece that stands where its plugin put it, in a quarter of a cache line.
    struct Piece {
        const Word* row = nullptr;
        uint32_t group = 0;
        bool is_mapped = false;
    };

    explicit Tree(std::span<const Placement> placements, bool hurry = false);
    /// One that shares the whole one's memory, and in which the flagged members cannot be hit.
    Tree(const Tree& whole, const std::vector<bool>& hidden);

    const Member& member_of(uint32_t primitive) const { return members[records[primitive].member]; }
    Corners corners(uint32_t triangle) const;

    /// In the order of the placements. Triangles are numbered before pieces.
    std::vector<Member> members;
    /// One for each primitive, and a last that stands for a miss, whose member is one past the end.
    std::span<const Record> records;
    const Piece* pieces = nullptr;  ///< By number, less `triangles`.
    uint32_t triangles = 0;
    uint32_t primitives = 0;
    Hierarchy hierarchy;
    std::vector<uint32_t> endless;  ///< The pieces that no box holds.

private:
    struct Storage {
        Buffer records;
        Buffer vertices;
        std::vector<Piece> pieces{};
        std::vector<Word> rows{};
    };
    void list_pieces(Storage& memory);
    void number_primitives(std::size_t& mapped_vertices);

    std::shared_ptr<const Storage> storage;
};

}  // namespace lucida
