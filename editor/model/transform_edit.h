/// Writes a new matrix into a `<transform>` while changing as few of its author's steps as possible.
#pragma once

#include "model/xml_edit.h"

#include <lucida/math/transform.h>
#include <lucida/plugin/kind.h>

namespace lucida::editor {

/// `before` is what the element resolves to now. Steps that use `$name` are never touched.
void rewrite_transform(XmlEdit& xml, ElementId transform, const Matrix& before, const Matrix& after);

/// A whole element. The rigid matrix of a camera or a light becomes a `<lookat>`.
std::string transform_xml(std::string_view name, const Matrix& matrix, Kind owner);

/// The items of a list of numbers, as views into it.
std::vector<std::string_view> list_items(std::string_view list);

}  // namespace lucida::editor
