#include "curve_piece.h"

namespace lucida {

struct LinearCurve : CurveFile {
    static void describe(Description<LinearCurve>& about) {
        about.summary("Strands that run straight from point to point, with round joints and ends.");
        CurveFile::describe(about);
    }

    std::vector<CurvePiece> pieces(Setup& setup) const {
        std::vector<CurvePiece> result;
        for_each_segment(setup, 2, [&](const Strand& strand, std::size_t first, float v_from, float v_to) {
            result.push_back({strand[first], strand[first + 1], v_from, v_to});
        });
        return result;
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::LinearCurve, "linearcurve")
