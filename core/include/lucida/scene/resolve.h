/// From a Document to its resolved view.
#pragma once

#include <lucida/scene/document.h>
#include <lucida/scene/node.h>

#include <map>

namespace lucida {

/// Nothing for a tag that is not that of an object.
std::optional<Kind> kind_with_tag(std::string_view tag);

/// Values for `$name`, as `-D` gives them. They win over the scene's `<default>`.
using Definitions = std::map<std::string, std::string>;

/// Reads included files into the document as it meets them. Throws SceneError, also for an unused definition.
ResolvedScene resolve(Document& document, const Definitions& definitions = {});

/// Resolves one Document again and again while it is edited, in time that follows the edit more than the file.
/// An object whose text and references are unchanged keeps its Node, and with it the lines of its origins: look up
/// `Origin::element` for today's. Approximations are reported only for the objects that were read anew.
class LiveResolver {
public:
    ResolvedScene resolve(Document& document);

    struct Memory;

private:
    std::shared_ptr<Memory> m_memory;
};

}  // namespace lucida
