/// The GPU's copies of what outlasts one scene, so that an edit uploads only what it has changed.
#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace lucida::gpu {

/// The one Copy of `original`, which `make()` gives at the first call. It is dropped some time after the original.
template <class Copy, class Make>
std::shared_ptr<const Copy> shared_copy(const std::shared_ptr<const void>& original, const Make& make) {
    using Copies = std::map<std::weak_ptr<const void>, std::shared_ptr<const Copy>, std::owner_less<>>;
    // Never destroyed: the driver may be gone by then.
    static auto* const copies = new Copies;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (const auto found = copies->find(original); found != copies->end()) return found->second;
    std::erase_if(*copies, [](const auto& entry) { return entry.first.expired(); });
    return copies->emplace(original, std::make_shared<const Copy>(make())).first->second;
}

}  // namespace lucida::gpu
