/// The first four dimensions of Sobol's sequence, shuffled and Owen-scrambled anew for each stream
/// (Burley 2020, "Practical Hash-based Owen Scrambling").
#pragma once

#include <lucida/sampler.h>

namespace lucida {

namespace sobol {

/// Reverses the bits within each half.
LUCIDA_KERNEL constexpr uint32_t reverse_halves(uint32_t x) {
    x = (x & 0x55555555U) << 1U | (x >> 1U & 0x55555555U);
    x = (x & 0x33333333U) << 2U | (x >> 2U & 0x33333333U);
    x = (x & 0x0f0f0f0fU) << 4U | (x >> 4U & 0x0f0f0f0fU);
    return (x & 0x00ff00ffU) << 8U | (x >> 8U & 0x00ff00ffU);
}

/// Flips each bit at random by the bits below it. The constants are Nathan Vegdahl's.
LUCIDA_KERNEL uint32_t scramble(uint32_t x, uint32_t seed) {
    x ^= x * 0x3d20adeaU;
    x = (x + seed) * (seed >> 16U | 1U);
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
}

/// One column of a dimension's matrix, with the first digit in the lowest bit. The polynomials and starting
/// numbers are Joe and Kuo's.
constexpr uint32_t direction_number(int dimension, unsigned bit) {
    uint32_t m[16] = {1, 3, 1};
    for (unsigned k = 1; k <= bit; ++k) {
        if (dimension == 0) m[k] = 1;
        if (dimension == 1) m[k] = m[k - 1] << 1U ^ m[k - 1];
        if (dimension == 2 && k >= 2) m[k] = m[k - 1] << 1U ^ m[k - 2] << 2U ^ m[k - 2];
        if (dimension == 3 && k >= 3) m[k] = m[k - 2] << 2U ^ m[k - 3] << 3U ^ m[k - 3];
    }
    return reverse_halves(m[bit] << (15 - bit));
}

inline constexpr auto columns = [] {
    std::array<std::array<uint32_t, 16>, 4> table{};
    for (int dimension = 0; dimension < 4; ++dimension) {
        for (unsigned bit = 0; bit < 16; ++bit) table[dimension][bit] = direction_number(dimension, bit);
    }
    return table;
}();

}  // namespace sobol

struct SobolPoints {
    /// Samples come in runs of 2^16, each scrambled on its own, so that two dimensions fit in a word.
    LUCIDA_KERNEL static Random sample(uint32_t stream, uint32_t index) {
        using namespace sobol;
        constexpr auto columns = sobol::columns;
        const uint32_t seed = stream + (index >> 16U) * 0x9e3779b9U;
        const uint32_t shuffled = scramble(reverse_halves(index), seed);
        uint32_t first_pair = 0;
        uint32_t second_pair = 0;
#pragma GCC unroll 16
        for (unsigned bit = 0; bit < 16; ++bit) {
            // The shuffled index is still in reverse.
            const bool set = (shuffled & (0x8000U >> bit)) != 0;
            first_pair ^= set ? columns[0][bit] | columns[1][bit] << 16U : 0;
            second_pair ^= set ? columns[2][bit] | columns[3][bit] << 16U : 0;
        }
        const uint32_t other = hash(seed);
        const uint32_t noise = hash(~other + index * 0x9e3779b9U);
        const uint32_t low = reverse_halves((scramble(first_pair, other) & 0xffffU) |
                                            scramble(first_pair >> 16U, hash(other + 1)) << 16U);
        const uint32_t high = reverse_halves((scramble(second_pair, hash(other + 2)) & 0xffffU) |
                                             scramble(second_pair >> 16U, hash(other + 3)) << 16U);
        const auto number = [](uint32_t top, uint32_t fill)
                                LUCIDA_LAMBDA { return unit_float(top << 16U | (fill & 0xffU) << 8U); };
        return {{number(low, noise), number(low >> 16U, noise >> 8U)},
                number(high, noise >> 16U),
                number(high >> 16U, noise >> 24U)};
    }
};

}  // namespace lucida
