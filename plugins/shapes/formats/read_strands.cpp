#include "scanner.h"

namespace lucida {

std::vector<Strand> read_strands(std::string_view bytes, std::size_t fewest_points) {
    Scanner text(bytes);
    std::vector<Strand> strands;
    Strand strand;
    const auto end_strand = [&] {
        if (strand.empty()) return;
        if (strand.size() < fewest_points) {
            text.fail("the strand that ends here needs at least " + std::to_string(fewest_points) + " points");
        }
        strands.push_back(strand);
        strand.clear();
    };
    for (; !text.done(); text.next_line()) {
        if (!text.more()) {
            if (!text.take('#')) end_strand();
            continue;
        }
        const ControlPoint point{text.point(), text.real()};
        if (text.more()) text.fail("a line must hold four numbers: x, y, z and the radius");
        if (!is_finite(point.position) || !is_finite(point.radius)) text.fail("a number is not finite");
        if (point.radius < 0) text.fail("the radius is negative");
        strand.push_back(point);
    }
    end_strand();
    if (strands.empty()) throw FormatError("the file holds no strands");
    return strands;
}

}  // namespace lucida
