/// Builds what can be built of a scene, so that one broken object does not empty the viewport.
#pragma once

#include "model/session.h"

#include <lucida/scene/scene.h>

namespace lucida::editor {

class TolerantBuilder {
public:
    explicit TolerantBuilder(SceneBuilder& builder) : m_builder(builder) {}

    /// A broken object is shown as it last was, or else without its broken part. Null if nothing helps.
    std::shared_ptr<const Scene> build(const ResolvedScene& source);
    /// Of the last build.
    const std::vector<Problem>& problems() const { return m_problems; }
    /// Tries broken objects again, after files or plugins have changed.
    void retry() { m_broken.clear(); }
    void forget();

private:
    struct Broken {
        NodePtr stand_in;  ///< May be null.
        Problem problem;
    };

    bool mend(const ResolvedScene& source, const Problem& problem);

    SceneBuilder& m_builder;
    std::shared_ptr<const Scene> m_last;
    std::map<NodePtr, Broken> m_broken;
    std::vector<Problem> m_problems;
};

}  // namespace lucida::editor
