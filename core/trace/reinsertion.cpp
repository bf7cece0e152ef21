#include "trace/reinsertion.h"

namespace lucida {
namespace {

Bounds joined(Bounds a, const Bounds& b) { return a.add(b), a; }

class Mover {
public:
    explicit Mover(std::vector<Knot>& tree) : knots(tree) {}

    /// Its parent comes along, and joins it to its new sibling.
    void move(int knot) {
        const int parent = knots[knot].parent;
        if (parent == Knot::none) return;
        const int sibling = knots[parent].halves[knots[parent].halves[0] == knot ? 1 : 0];
        replace(parent, sibling);
        refit_above(sibling);

        moving = knots[knot].box;
        best = {area_of(joined(knots[sibling].box, moving)), sibling};
        for (int above = knots[sibling].parent; above != Knot::none; above = knots[above].parent)
            best.cost += area_of(joined(knots[above].box, moving)) - area_of(knots[above].box);
        search(root, area_of(moving));

        replace(best.sibling, parent);
        knots[parent].halves = {best.sibling, knot};
        knots[best.sibling].parent = parent;
        knots[parent].box = {};
        refit_above(knot);
    }

    int root = 0;

private:
    void replace(int old, int with) {
        const int parent = knots[with].parent = knots[old].parent;
        (parent == Knot::none ? root : knots[parent].halves[knots[parent].halves[0] == old ? 0 : 1]) = with;
    }

    void refit_above(int knot) {
        for (int above = knots[knot].parent; above != Knot::none; above = knots[above].parent) {
            const Bounds box = joined(knots[knots[above].halves[0]].box, knots[knots[above].halves[1]].box);
            if (box.low == knots[above].box.low && box.high == knots[above].box.high) return;
            knots[above].box = box;
        }
    }

    /// `least` is what the boxes above would grow by, plus the area of the one that moves.
    void search(int index, float least) {
        const Knot& knot = knots[index];
        const float area = area_of(joined(knot.box, moving));
        const float cost = least - area_of(moving) + area;
        if (cost < best.cost) best = {cost, index};
        least += area - area_of(knot.box);
        for (const int half : knot.halves) {
            if (half != Knot::none && least < best.cost) search(half, least);
        }
    }

    struct Place {
        float cost = 0;
        int sibling = Knot::none;
    };

    std::vector<Knot>& knots;
    Bounds moving;
    Place best;
};

}  // namespace

int reinsert_all(std::vector<Knot>& knots) {
    constexpr int rounds = 2;
    Mover mover(knots);
    for (int round = 0; round < rounds; ++round) {
        for (int knot = 0; knot < std::ssize(knots); ++knot) mover.move(knot);
    }
    return mover.root;
}

}  // namespace lucida
