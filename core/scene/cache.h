/// Finding again, by its content, what an earlier build made.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace lucida {

/// A 64-bit hash of all that something is made from.
class Key {
public:
    /// T must have no padding.
    template <class T>
    Key& add(const T& part) {
        static_assert(std::is_trivially_copyable_v<T>);
        return add_text({reinterpret_cast<const char*>(&part), sizeof(T)});  // NOLINT(bugprone-sizeof-expression)
    }

    Key& add_text(std::string_view bytes) {
        value = std::rotl(value * 0x9e3779b97f4a7c15ULL, 29) + std::hash<std::string_view>()(bytes);
        return *this;
    }

    std::uint64_t value = 1;
};

/// Holds nothing alive. Safe to call from any thread.
template <class T>
class WeakCache {
public:
    std::shared_ptr<const T> find(std::uint64_t key) const {
        const std::scoped_lock lock(mutex);
        const auto found = entries.find(key);
        return found == entries.end() ? nullptr : found->second.lock();
    }

    /// Returns the entry that stands, which is another thread's if that came first.
    std::shared_ptr<const T> insert(std::uint64_t key, std::shared_ptr<const T> value) {
        const std::scoped_lock lock(mutex);
        sweep_before(1);
        auto& entry = entries[key];
        if (auto earlier = entry.lock()) return earlier;
        entry = value;
        return value;
    }

    /// Spares that many insertions the sweeps and the growing in between.
    void expect(std::size_t count) {
        const std::scoped_lock lock(mutex);
        sweep_before(count);
    }

private:
    void sweep_before(std::size_t coming) {
        if (entries.size() + coming <= sweep_at) return;
        std::erase_if(entries, [](const auto& entry) { return entry.second.expired(); });
        sweep_at = 2 * entries.size() + coming + 64;
        entries.reserve(sweep_at);
    }

    mutable std::mutex mutex;
    std::unordered_map<std::uint64_t, std::weak_ptr<const T>> entries;
    std::size_t sweep_at = 64;
};

}  // namespace lucida
