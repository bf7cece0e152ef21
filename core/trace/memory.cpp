#include "trace/memory.h"

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>

namespace lucida {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = 2U << 20U;
constexpr std::align_val_t cache_line{64};

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }
bool is_mapped(std::size_t size) { return size >= huge_page / 2; }

/// Maps a huge page too many, and trims both ends to whole ones.
std::byte* map_aligned(std::size_t size) {
    void* const area = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) throw std::bad_alloc();
    const auto address = reinterpret_cast<std::uintptr_t>(area);
    const std::size_t before = round_up(address, huge_page) - address;
    std::byte* const start = static_cast<std::byte*>(area) + before;
    if (before > 0) munmap(area, before);
    munmap(start + size, huge_page - before);
    prefer_huge_pages(start, size);
    return start;
}

/// The latest few mappings to be freed. Each edit frees a film and some scratch memory and asks for the same again,
/// and fresh pages from the system cost many times what clearing old ones does.
class Spares {
public:
    static Spares& shared() {
        // Never destroyed: buffers may be freed while the program exits.
        static auto* const spares = new Spares;
        return *spares;
    }

    std::byte* take(std::size_t size) {
        std::unique_lock lock(mutex);
        const auto found = std::ranges::find(mappings, size, &std::span<std::byte>::size);
        if (found == mappings.end()) return nullptr;
        std::byte* const start = found->data();
        mappings.erase(found);
        total -= size;
        lock.unlock();
        return static_cast<std::byte*>(std::memset(start, 0, size));
    }

    void give(std::span<std::byte> mapping) {
        const std::scoped_lock lock(mutex);
        mappings.push_back(mapping);
        total += mapping.size();
        while (total > most_bytes) {
            munmap(mappings.front().data(), mappings.front().size());
            total -= mappings.front().size();
            mappings.erase(mappings.begin());
        }
    }

private:
    static constexpr std::size_t most_bytes = 96U << 20U;

    std::mutex mutex;
    std::vector<std::span<std::byte>> mappings;
    std::size_t total = 0;
};

std::byte* take_mapping(std::size_t size) {
    std::byte* const spare = Spares::shared().take(size);
    return spare != nullptr ? spare : map_aligned(size);
}

}  // namespace

void prefer_huge_pages(void* start, std::size_t size) {
    if (size < huge_page) return;
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(start) % page;
    madvise(static_cast<std::byte*>(start) + skip, (size - skip) / page * page, MADV_HUGEPAGE);
}

void fetch_pages(void* start, std::size_t size) {
    if (size < huge_page) return;
    prefer_huge_pages(start, size);
    // Isolated, since the caller may hold a lock.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, size, page, [&](std::size_t i) { static_cast<std::byte*>(start)[i] = {}; });
    });
}

Buffer::Buffer(std::size_t bytes) : length(bytes) {
    start = is_mapped(bytes) ? take_mapping(round_up(bytes, huge_page))
                             : static_cast<std::byte*>(std::memset(operator new(bytes, cache_line), 0, bytes));
}

Buffer::~Buffer() {
    if (is_mapped(length)) {
        Spares::shared().give({start, round_up(length, huge_page)});
    } else {
        operator delete(start, cache_line);
    }
}

void Buffer::swap(Buffer& other) noexcept {
    std::swap(start, other.start);
    std::swap(length, other.length);
}

void Scratch::make_room(std::size_t size) {
    if (used > 0) ++chunk;
    used = 0;
    if (chunk == chunks.size()) chunks.emplace_back();
    if (chunks[chunk].size() < std::max<std::size_t>(size, 1)) chunks[chunk] = Buffer(std::max(size, 2 * huge_page));
}

}  // namespace lucida
