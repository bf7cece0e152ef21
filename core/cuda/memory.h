/// Memory on the GPU. Copies and kernels are queued on the calling thread's stream.
#pragma once

#include <lucida/render/wave.h>

#include <memory>

namespace lucida::gpu {

/// Waits for all that this thread has queued.
void finish();
void copy(void* to, const void* from, std::size_t size);
void clear(void* start, std::size_t size);

/// It may be freed once no stream has work left that uses it.
using Memory = std::shared_ptr<std::byte>;
Memory allocate(std::size_t size);

inline std::size_t chunk_size() { return std::size_t{256} * Wave::good_size; }
/// Memory for lanes, which the card compresses on its way out of the cache, if it can. Many words are the same in all
/// lanes of a block, so that saves a tenth of a render's time.
Memory allocate_chunk();

/// Copies of arrays, which last as long as it does.
class Store {
public:
    /// Null for an empty array.
    template <class Array>
    auto upload(const Array& array) -> const Array::value_type* {
        return static_cast<const Array::value_type*>(upload_bytes(std::as_bytes(std::span(array))));
    }

private:
    const void* upload_bytes(std::span<const std::byte> bytes);

    std::vector<Memory> held;
    std::span<std::byte> spare;  ///< Small arrays share an allocation.
};

/// One stream's stack of temporary arrays.
class Scratch {
public:
    template <class T>
    T* array(std::size_t count) {
        return static_cast<T*>(take(count * sizeof(T)));
    }

    template <class T>
    T* upload(std::span<const T> values) {
        T* const start = array<T>(values.size());
        copy(start, values.data(), values.size_bytes());
        return start;
    }

    /// Keeps a list on the host for as long as an array taken now would last.
    std::span<const detail::BoundGroup> keep(std::vector<detail::BoundGroup> groups);

    std::size_t mark() const { return taken.size(); }
    void release(std::size_t mark) { taken.resize(mark); }

private:
    struct Chunk {
        Memory memory;
        std::size_t size = 0;
    };
    struct Taken {
        std::size_t chunk = 0;
        std::size_t end = 0;
        std::vector<detail::BoundGroup> groups{};
    };

    void* take(std::size_t size);

    std::vector<Chunk> chunks;
    std::vector<Taken> taken{1};
};

}  // namespace lucida::gpu
