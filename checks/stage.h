/// A small scene that shows any one object.
#pragma once

#include <lucida/scene/scene.h>

namespace lucida::checks {

/// A ball on a chequered floor, with `object` in the place of whatever is of its kind. File names are looked for
/// beside the file that the object came from. Throws SceneError if the object refuses its parameters.
std::shared_ptr<const Scene> staged(SceneBuilder& builder, const NodePtr& object);

}  // namespace lucida::checks
