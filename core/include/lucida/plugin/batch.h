/// Batches: arrays laid out for vector code, and the one loop that runs over them.
#pragma once

#include <lucida/math/scalar.h>
#include <lucida/plugin/device.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lucida {

/// Lanes come in blocks. Loops run over whole blocks, so a lane's result never depends on where it stands, and
/// the lanes that pad the last block hold leftovers: a kernel must not crash on any input.
#ifdef LUCIDA_CUDA
inline constexpr int block_shift = 5;  // A warp, whose words fill a cache line.
#else
inline constexpr int block_shift = 4;
#endif
inline constexpr int block_size = 1 << block_shift;
LUCIDA_KERNEL constexpr int blocks_for(int count) { return (count + block_size - 1) / block_size; }
LUCIDA_KERNEL constexpr int padded(int count) { return blocks_for(count) * block_size; }

using Word = uint32_t;
template <class T>
inline constexpr int words_in = static_cast<int>((sizeof(T) + sizeof(Word) - 1) / sizeof(Word));

/// A type that lanes can hold: numbers and enums of four bytes, and structs of them. No pointers.
template <class T>
concept LaneValue = std::is_trivially_copyable_v<T> && alignof(T) == alignof(Word);

struct Lane {
    int block = 0;
    int offset = 0;

    LUCIDA_KERNEL static constexpr Lane at(int index) { return {index >> block_shift, index & (block_size - 1)}; }
    LUCIDA_KERNEL constexpr int index() const { return block * block_size + offset; }
};

/// A view of an array of values of `width` words. Each block holds word 0 of its lanes, then word 1, and so on.
struct Columns {
    Word* data = nullptr;
    std::ptrdiff_t stride = 0;  ///< Words from one block to the next.
    std::ptrdiff_t width = 0;

    LUCIDA_KERNEL Word& word(Lane lane, int which) const {
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
        gpu::refuse_host_loop();
#endif
        return (data + lane.block * stride + which * block_size)[lane.offset];
    }
};

/// Columns that hold a T in each lane.
template <LaneValue T>
struct Lanes : Columns {
    LUCIDA_KERNEL T operator[](Lane lane) const { return load(lane, Indices{}); }
    LUCIDA_KERNEL T operator[](int index) const { return (*this)[Lane::at(index)]; }
    LUCIDA_KERNEL void set(Lane lane, const T& value) const { store(lane, value, Indices{}); }
    LUCIDA_KERNEL void set(int index, const T& value) const { set(Lane::at(index), value); }

    /// A view of one member in every lane.
    template <class Member, class Owner>
    Lanes<Member> operator[](Member Owner::* member) const {
        const T sample{};
        const auto bytes = reinterpret_cast<const char*>(&(sample.*member)) - reinterpret_cast<const char*>(&sample);
        return {{data + bytes / std::ptrdiff_t{sizeof(Word)} * block_size, stride, words_in<Member>}};
    }

    /// The lanes from `first` on, which must begin a block.
    Lanes from(int first) const { return {{data + first / block_size * stride, stride, width}}; }

private:
    using Indices = std::make_integer_sequence<int, words_in<T>>;

    template <int... K>
    LUCIDA_KERNEL T load(Lane lane, std::integer_sequence<int, K...> /*words*/) const {
        T value;
        const auto put = [&](int k, Word bits) LUCIDA_LAMBDA {
            __builtin_memcpy(reinterpret_cast<char*>(&value) + k * sizeof(Word), &bits, sizeof(Word));
        };
        (put(K, word(lane, K)), ...);
        return value;
    }

    template <int... K>
    LUCIDA_KERNEL void store(Lane lane, const T& value, std::integer_sequence<int, K...> /*words*/) const {
        const auto get = [&](int k) LUCIDA_LAMBDA {
            Word bits = 0;
            __builtin_memcpy(&bits, reinterpret_cast<const char*>(&value) + k * sizeof(Word), sizeof(Word));
            return bits;
        };
        ((word(lane, K) = get(K)), ...);
    }
};

/// Lanes for one block, on the stack.
template <LaneValue T>
struct Block {
    alignas(64) Word words[words_in<T> * block_size] = {};

    Lanes<T> lanes() { return {{words, words_in<T> * block_size, words_in<T>}}; }
};

#ifdef LUCIDA_CUDA

namespace gpu {
template <class Body>
__global__ void run_lanes(int count, const Body body) {
    const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (index < count) body(Lane::at(index));
}

template <class Body>
void for_lanes(int count, const Body& body) {
    constexpr int threads = 128;
    launch(run_lanes<Body>, (count + threads - 1) / threads, threads, count, body);
}

/// What a kernel knows of a plugin object, or of one piece of a shape.
struct alignas(16) Entry {
    uint32_t group = 0;     ///< The same for all of one plugin; zero for no object.
    uint32_t row = 0;       ///< Where its struct lies, in units of four words.
    uint64_t textured = 0;  ///< A bit for each word of the struct that a texture replaces.
};

/// Lanes are not sorted by plugin: each plugin's kernel passes over all, and serves those of its own group.
struct Binding {
    const Entry* entries = nullptr;
    const Word* rows = nullptr;
    uint32_t group = 0;
    Lanes<uint32_t> objects{};  ///< Each lane's entry; null if that is `only` for all.
    uint32_t only = 0;
    Columns values{};  ///< Each lane's textured words, in the struct's order.
};
}  // namespace gpu

template <class Body>
void for_each_exactly(int count, const Body& body) {
#ifdef __CUDACC__
    if constexpr (!__nv_is_extended_device_lambda_closure_type(Body)) {
        gpu::refuse_host_loop();
    } else
#endif
        gpu::for_lanes(count, body);
}

template <class Body>
void for_each(int count, const Body& body) {
    for_each_exactly(padded(count), body);
}

using LaneParameters = gpu::Binding;

#else

namespace detail {
// A temporary written in the loop itself would be given an array by OpenMP, which stops the vectoriser.
template <class Body>
LUCIDA_KERNEL void run_lane(const Body& body, int block, int offset) {
    body(Lane{block, offset});
}
}  // namespace detail

/// Runs `body(Lane)` for `count` lanes and their padding, as vector code or as a GPU kernel. Lanes must not depend
/// on each other. Capture by value.
template <class Body>
[[gnu::flatten, gnu::noinline]] void for_each(int count, const Body& shared_body) {
    const Body body = shared_body;
    for (int block = 0; block < blocks_for(count); ++block) {
#pragma omp simd
        for (int offset = 0; offset < block_size; ++offset) detail::run_lane(body, block, offset);
    }
}

/// The same without the padding or vector code, for a body that follows indices.
template <class Body>
void for_each_exactly(int count, const Body& body) {
    for (int index = 0; index < count; ++index) body(Lane::at(index));
}

/// Each lane's own copy of the plugin's struct, with textures evaluated.
using LaneParameters = Columns;

#endif

/// One call across a plugin's boundary.
template <class In, class Out>
struct Batch {
    int count = 0;
    Lanes<In> in{};
    Lanes<Out> out{};
    LaneParameters parameters{};
};

}  // namespace lucida
