/// Constants and the small functions of one number that kernels may call.
#pragma once

#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define LUCIDA_KERNEL __host__ __device__ __forceinline__
#define LUCIDA_GPU __device__
#else
/// Marks a one-sample function: it is inlined into the batch loop, which the compiler then vectorises.
#define LUCIDA_KERNEL [[gnu::always_inline]] inline
/// Marks a lambda for `for_each` that may also run on a GPU, before its parameter list.
#define LUCIDA_GPU
#endif
/// Inlines a lambda within a one-sample function, after its parameter list.
#define LUCIDA_LAMBDA __attribute__((always_inline))

namespace lucida {

using std::uint32_t;
using std::uint64_t;

inline constexpr float pi = 3.14159265358979323846F;
inline constexpr float inv_pi = 1 / pi;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// The largest relative error of one rounding.
inline constexpr float rounding_error = 0x1p-24F;
inline constexpr float below_one = 1 - rounding_error;

LUCIDA_KERNEL constexpr uint32_t bits_of(float x) { return __builtin_bit_cast(uint32_t, x); }
LUCIDA_KERNEL constexpr float float_from_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

namespace detail {
/// Its value is out of the compiler's sight.
extern const uint32_t hidden_zero;

/// GCC turns a minimum with a constant into comparisons and blends, and copies the code that follows for each outcome.
/// With a number that it does not know, it is one instruction.
LUCIDA_KERNEL constexpr float disguised(float x, [[maybe_unused]] float rival) {
#if !defined(__clang__) && !defined(__CUDACC__)
    if (__builtin_constant_p(x) && !__builtin_constant_p(rival)) return float_from_bits(bits_of(x) ^ hidden_zero);
#endif
    return x;
}
}  // namespace detail

/// `min` and `max` give `b` where either is NaN, so `clamp` turns NaN into `low`.
LUCIDA_KERNEL constexpr float min(float a, float b) {
    b = detail::disguised(b, a);
    return a < b ? a : b;
}
LUCIDA_KERNEL constexpr float max(float a, float b) {
    b = detail::disguised(b, a);
    return a > b ? a : b;
}
LUCIDA_KERNEL constexpr int min(int a, int b) { return a < b ? a : b; }
LUCIDA_KERNEL constexpr int max(int a, int b) { return a > b ? a : b; }
LUCIDA_KERNEL constexpr float clamp(float x, float low, float high) { return min(max(x, low), high); }
LUCIDA_KERNEL constexpr int clamp(int x, int low, int high) { return min(max(x, low), high); }

LUCIDA_KERNEL constexpr float square(float x) { return x * x; }
LUCIDA_KERNEL constexpr float lerp(float a, float b, float t) { return a + (b - a) * t; }
LUCIDA_KERNEL constexpr float radians(float degrees) { return degrees * (pi / 180); }
LUCIDA_KERNEL float abs(float x) { return __builtin_fabsf(x); }
LUCIDA_KERNEL float floor(float x) { return __builtin_floorf(x); }
LUCIDA_KERNEL float fract(float x) { return x - floor(x); }
LUCIDA_KERNEL float sqrt(float x) { return __builtin_sqrtf(x); }
LUCIDA_KERNEL float safe_sqrt(float x) { return sqrt(max(x, 0.0F)); }
LUCIDA_KERNEL float copysign(float magnitude, float sign) { return __builtin_copysignf(magnitude, sign); }
LUCIDA_KERNEL float sign(float x) { return copysign(1.0F, x); }
LUCIDA_KERNEL bool is_finite(float x) { return abs(x) < infinity; }

/// Mixes the bits of a number. The constants are Chris Wellons's "lowbias32".
LUCIDA_KERNEL constexpr uint32_t hash(uint32_t x) {
    x = (x ^ (x >> 16U)) * 0x7feb352dU;
    x = (x ^ (x >> 15U)) * 0x846ca68bU;
    return x ^ (x >> 16U);
}
LUCIDA_KERNEL constexpr uint32_t hash(uint32_t a, uint32_t b) { return hash(a ^ hash(b + 0x9e3779b9U)); }

/// The top 24 bits as a number in [0, 1).
LUCIDA_KERNEL constexpr float unit_float(uint32_t bits) {
    return static_cast<float>(static_cast<int>(bits >> 8U)) * rounding_error;
}

}  // namespace lucida
