#pragma once

#include <lucida/math/vector.h>
#include <lucida/plugin/batch.h>

namespace lucida {

/// `first ? a : b`, word by word. Between two named structs that operator picks an address, which stops the vectoriser.
template <LaneValue T>
LUCIDA_KERNEL T select(bool first, const T& a, const std::type_identity_t<T>& b) {
    T chosen;
    const auto pick = [&](std::size_t offset) LUCIDA_LAMBDA {
        Word from_a = 0;
        Word from_b = 0;
        __builtin_memcpy(&from_a, reinterpret_cast<const char*>(&a) + offset, sizeof(Word));
        __builtin_memcpy(&from_b, reinterpret_cast<const char*>(&b) + offset, sizeof(Word));
        const Word word = first ? from_a : from_b;
        __builtin_memcpy(reinterpret_cast<char*>(&chosen) + offset, &word, sizeof(Word));
    };
    [&]<std::size_t... K>(std::index_sequence<K...>)
        LUCIDA_LAMBDA { (pick(K * sizeof(Word)), ...); }(std::make_index_sequence<words_in<T>>());
    return chosen;
}

LUCIDA_KERNEL Vec3 select(bool first, Vec3 a, Vec3 b) {
    return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

}  // namespace lucida
