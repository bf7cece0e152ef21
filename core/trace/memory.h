/// Memory for what rays read and write.
#pragma once

#include <lucida/plugin/batch.h>

#include <span>
#include <vector>

namespace lucida {

/// Asks for huge pages under a large array, which spares random reads their page-table walks.
void prefer_huge_pages(void* start, std::size_t size);

/// The same, and touches them on all threads, since fresh pages cost more than filling them does.
void fetch_pages(void* start, std::size_t size);

/// Fills an empty vector, on huge pages.
template <class T>
void fill_large(std::vector<T>& list, std::size_t count, const T& value) {
    list.reserve(count);
    fetch_pages(list.data(), count * sizeof(T));
    list.assign(count, value);
}

/// Zeroed bytes that begin a cache line.
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t bytes);

    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer taken(std::move(other));
        swap(taken);
        return *this;
    }
    ~Buffer();

    std::byte* data() const { return start; }
    std::size_t size() const { return length; }
    template <class T>
    std::span<T> as() const {
        return {reinterpret_cast<T*>(start), length / sizeof(T)};
    }

private:
    void swap(Buffer& other) noexcept;

    std::byte* start = nullptr;
    std::size_t length = 0;
};

/// One thread's stack of temporary arrays.
class Scratch {
public:
    class Scope {
    public:
        explicit Scope(Scratch& memory) : scratch(memory), mark(memory.mark()) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { scratch.release(mark); }

    private:
        Scratch& scratch;
        std::size_t mark;
    };

    /// With a block to spare, since vector stores run past a list's end.
    template <class T>
    T* array(std::size_t count) {
        return static_cast<T*>(take((count + 2 * block_size) * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    }

    Columns columns(int count, int width) {
        const auto words = static_cast<std::size_t>(padded(count)) * width;
        return {static_cast<Word*>(take(words * sizeof(Word))), std::ptrdiff_t{width} * block_size, width};
    }

    template <LaneValue T>
    Lanes<T> lanes(int count) {
        return {columns(count, words_in<T>)};
    }

    std::size_t mark() const { return (chunk << offset_bits) | used; }
    void release(std::size_t mark) {
        chunk = mark >> offset_bits;
        used = mark - (chunk << offset_bits);
    }

private:
    static constexpr unsigned offset_bits = 40;

    void* take(std::size_t size) {
        size = (size + 63) & ~std::size_t{63};
        if (chunk >= chunks.size() || used + size > chunks[chunk].size()) make_room(size);
        used += size;
        return chunks[chunk].data() + used - size;
    }
    void make_room(std::size_t size);

    std::vector<Buffer> chunks;
    std::size_t chunk = 0;
    std::size_t used = 0;
};

}  // namespace lucida
