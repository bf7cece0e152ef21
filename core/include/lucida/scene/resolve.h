/// From a Document to its resolved view.
#pragma once

#include <lucida/scene/document.h>
#include <lucida/scene/node.h>

#include <map>

namespace lucida {

/// Values for `$name`, as `-D` gives them. They win over the scene's `<default>`.
using Definitions = std::map<std::string, std::string>;

/// Reads included files into the document as it meets them. Throws SceneError, also for an unused definition.
ResolvedScene resolve(Document& document, const Definitions& definitions = {});

}  // namespace lucida
