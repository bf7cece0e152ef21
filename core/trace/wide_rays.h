/// A vector of rays that meet the same boxes, as in packets and tiny trees.
#pragma once

#include "trace/layout.h"
#include "trace/quad_test.h"
#include "trace/traversal.h"

namespace lucida {

/// `safe_inverse` of each component.
HWY_INLINE WideVec3 inverse_of(const WideVec3& v) {
    const auto inverse = [](WideFloats x) LUCIDA_LAMBDA {
        return hn::Set(wide_floats, 1) / hn::CopySign(hn::Max(hn::Abs(x), hn::Set(wide_floats, least_slope)), x);
    };
    return {inverse(v[0]), inverse(v[1]), inverse(v[2])};
}

/// Takes the hits that precede the best so far, and says which those are.
template <Query Wanted>
HWY_INLINE auto improve(WideHit& best, const WideHit& hit) {
    auto better = hit.t < best.t;
    if constexpr (Wanted == Query::nearest)
        better = hn::Or(better, hn::And(hit.t == best.t, hn::RebindMask(wide_floats, hit.primitive < best.primitive)));
    best = {hn::IfThenElse(better, Wanted == Query::any ? hn::Zero(wide_floats) : hit.t, best.t),
            hn::IfThenElse(hn::RebindMask(wide_words, better), hit.primitive, best.primitive)};
    return hn::RebindMask(wide_words, better);
}

/// For the rays whose hit so far was on an endless piece of an instance.
HWY_INLINE void move_to_main_tree(Lanes<Hit> hits, Lane first, hn::Mask<decltype(wide_words)> chosen) {
    Word* const instance = &hits.word(first, 2);
    hn::Store(hn::IfThenZeroElse(chosen, hn::Load(wide_words, instance)), wide_words, instance);
}

}  // namespace lucida
