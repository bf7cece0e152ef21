/// Turns a struct's one-sample functions into GPU kernels.
#pragma once

#include <lucida/plugin/object.h>

#ifdef LUCIDA_CUDA

namespace lucida::gpu {

/// What a plugin's GPU code exports. Objects are made by its CPU code, from the same source.
struct CodeEntry {
    /// An object whose batch methods launch kernels.
    Object* (*copy)(const Object&) = nullptr;
    /// The author's struct within an object.
    std::span<const std::byte> (*struct_bytes)(const Object&) = nullptr;
};

template <class Made>
Object* copy_of(const Object& object) {
    return new Made(static_cast<const Made&>(object));
}

template <class Made>
std::span<const std::byte> struct_bytes_of([[maybe_unused]] const Object& object) {
    if constexpr (requires(const Made& made) { made.struct_bytes(); }) {
        return static_cast<const Made&>(object).struct_bytes();
    } else {
        return {};
    }
}

template <class Made>
constexpr CodeEntry entry_of() {
    return {copy_of<Made>, struct_bytes_of<Made>};
}

/// Where a textured word stands among a lane's values.
LUCIDA_KERNEL int value_place(uint64_t textured, int word) {
    const uint64_t below = textured & ((uint64_t{1} << word) - 1);
#ifdef __CUDA_ARCH__
    return __popcll(below);
#else
    return __builtin_popcountll(below);
#endif
}

template <class T, class In, class Out, class Kernel>
struct PluginCall {
    static_assert(std::is_trivially_copyable_v<T>, "for the GPU, a struct keeps its tables in Setup::allocate");

    Batch<In, Out> batch;
    Kernel kernel;

    __device__ void operator()(Lane i) const {
        const Binding& bound = batch.parameters;
        const Entry entry = bound.entries[bound.objects.data != nullptr ? bound.objects[i] : bound.only];
        if (entry.group != bound.group) return;
        const void* const row = bound.rows + std::size_t{entry.row} * 4;
        T self = *static_cast<const T*>(__builtin_assume_aligned(row, 16));
        if (entry.textured != 0 && bound.values.data != nullptr) {
            constexpr int words = sizeof(T) / sizeof(Word);
            apply(self, entry.textured, i, std::make_integer_sequence<int, (words < 64 ? words : 64)>());
        }
        batch.out.set(i, kernel(self, batch.in[i]));
    }

    /// Word by word, so that the struct stays in registers.
    template <int... K>
    __device__ void apply([[maybe_unused]] T& self, [[maybe_unused]] uint64_t textured, [[maybe_unused]] Lane i,
                          std::integer_sequence<int, K...> /*words*/) const {
        [[maybe_unused]] const auto put = [&](int word) LUCIDA_LAMBDA {
            if ((textured >> word & 1U) == 0) return;
            const Word value = batch.parameters.values.word(i, value_place(textured, word));
            __builtin_memcpy(reinterpret_cast<char*>(&self) + word * sizeof(Word), &value, sizeof(Word));
        };
        (put(K), ...);
    }
};

}  // namespace lucida::gpu

#endif
