#include "preview/tolerant_builder.h"

#include "model/convert.h"

#include <algorithm>

namespace lucida::editor {
namespace {

bool same_place(const Origin& a, const Origin& b) {
    return b.element != ElementId::none ? a.element == b.element : a.file == b.file && a.line == b.line;
}

/// The node itself if the fault is not in it, and null if the fault is its own.
NodePtr without(const NodePtr& node, const Origin& fault, std::map<NodePtr, NodePtr>& seen) {
    if (const auto known = seen.find(node); known != seen.end()) return known->second;
    if (same_place(node->origin, fault)) return nullptr;
    std::vector<Property> kept;
    bool changed = false;
    for (Property property : node->properties) {
        const NodePtr child = nested(&property);
        if (!child && same_place(property.origin, fault)) return nullptr;
        const NodePtr mended = child && !same_place(property.origin, fault) ? without(child, fault, seen) : nullptr;
        changed |= mended != child;
        if (mended) property.value = mended;
        if (mended || !child) kept.push_back(std::move(property));
    }
    if (!changed) return seen[node] = node;
    auto copy = std::make_shared<Node>(*node);
    copy->properties = std::move(kept);
    return seen[node] = copy;
}

}  // namespace

void TolerantBuilder::forget() {
    m_last.reset();
    retry();
}

std::shared_ptr<const Scene> TolerantBuilder::build(const ResolvedScene& source) {
    constexpr int most_attempts = 50;
    std::map<NodePtr, Broken> still_broken;
    for (const NodePtr& object : source.objects) {
        if (!m_broken.empty()) still_broken.insert(m_broken.extract(object));
    }
    m_broken = std::move(still_broken);
    for (int attempt = 1;; ++attempt) {
        ResolvedScene mended = source;
        m_problems.clear();
        for (NodePtr& object : mended.objects) {
            const auto broken = m_broken.find(object);
            if (broken == m_broken.end()) continue;
            object = broken->second.stand_in;
            const Problem& problem = broken->second.problem;
            const auto same = [&](const Problem& known) { return same_place(known.origin, problem.origin); };
            if (std::ranges::none_of(m_problems, same)) m_problems.push_back(problem);
        }
        std::erase(mended.objects, nullptr);
        try {
            return m_last = m_builder.build(std::move(mended), Rebuild::edited);
        } catch (const SceneError& error) {
            if (attempt < most_attempts && mend(source, problem_of(error))) continue;
            m_problems.push_back(problem_of(error));
        } catch (const std::exception& error) {
            m_problems.push_back({qt(error.what()), {}});
        }
        return nullptr;
    }
}

bool TolerantBuilder::mend(const ResolvedScene& source, const Problem& problem) {
    const SceneIndex last(m_last ? m_last->source() : ResolvedScene{});
    std::map<NodePtr, NodePtr> seen;
    bool found = false;
    for (const NodePtr& object : source.objects) {
        const auto known = m_broken.find(object);
        const NodePtr current = known != m_broken.end() ? known->second.stand_in : object;
        const NodePtr rest = current ? without(current, problem.origin, seen) : nullptr;
        if (rest == current) continue;
        found = true;
        if (known != m_broken.end()) {
            known->second.stand_in = rest;
        } else {
            const NodePtr earlier = last.find(object->origin.element);
            m_broken[object] = {earlier ? earlier : rest, problem};
        }
    }
    return found;
}

}  // namespace lucida::editor
