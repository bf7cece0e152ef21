/// What the scene format says a scene has where it names nothing.
#pragma once

#include <lucida/scene/node.h>

namespace lucida {

/// For a material, camera, film, filter, sampler or integrator.
Node default_node(Kind kind);
/// The material of a shape that has a light and no material.
NodePtr black_material();
/// A camera that shows all of `bounds`, from the front and a little above.
Node framing_camera(const Bounds& bounds);

}  // namespace lucida
