#include "model/placement.h"

#include "model/pose.h"

#include <algorithm>

namespace lucida::editor {

Placement::Placement(const Catalog& catalog, NodePtr placed) : node(std::move(placed)) {
    if (!is_placed(node->kind)) return;
    for (const Binding& binding : catalog.bind(*node)) {
        const Parameter* parameter = binding.parameter;
        if (parameter == nullptr || !has_effect(*parameter)) continue;
        if (holds_matrix(*parameter) && parameter->name == "to_world") m_matrix = parameter;
        if (parameter->type == ParameterType::point || parameter->type == ParameterType::vector)
            m_points.push_back(parameter);
    }
}

bool Placement::by_points(bool only_moves) const {
    if (m_matrix == nullptr) return true;
    const bool written =
        std::ranges::any_of(m_points, [this](const Parameter* p) { return node->find(p->name) != nullptr; });
    // A shape has sizes too, which its points would not carry along.
    return written && node->find(m_matrix->name) == nullptr && (only_moves || node->kind != Kind::primitive);
}

Matrix Placement::pose() const {
    Vec3 sum;
    float count = 0;
    Frame axes;
    for (const Parameter* parameter : m_points) {
        const Vec3 v = narrow(std::get<Vec3d>(value_of(*node, *parameter)));
        if (parameter->type == ParameterType::point) {
            sum += v;
            ++count;
        } else if (node->kind == Kind::light && by_points(true) && length(v) > 0) {
            axes = Frame::about(normalize(v));
        }
    }
    const Matrix local = Matrix::from({axes.x, axes.y, axes.z, sum / max(count, 1.0F)});
    return m_matrix != nullptr ? std::get<Matrix>(value_of(*node, *m_matrix)) * local : local;
}

std::vector<Property> Placement::moved(const Matrix& change, bool by_points) const {
    if (!by_points) return {{std::string(m_matrix->name), change * std::get<Matrix>(value_of(*node, *m_matrix))}};
    std::vector<Property> values;
    for (const Parameter* parameter : m_points) {
        const auto before = std::get<Vec3d>(value_of(*node, *parameter));
        Vec3d after =
            parameter->type == ParameterType::point ? apply_to_point(change, before) : apply_to_vector(change, before);
        const double size = length(narrow(after));
        for (int axis = 0; axis < 3; ++axis)
            after[axis] = after[axis] == before[axis] ? before[axis] : tidy(after[axis], size);
        values.push_back({std::string(parameter->name), after});
    }
    return values;
}

void Placement::move(SceneEdit& edit, const Matrix& change) const {
    const NodePtr now = edit.index.find(node->origin.element);
    if (!now || !movable()) return;
    const bool has_matrix_by_now = m_matrix != nullptr && now->find(m_matrix->name) != nullptr;
    for (const Property& value : moved(change, !has_matrix_by_now && by_points(same_axes(change, {})))) {
        const Parameter* parameter = std::holds_alternative<Matrix>(value.value)
                                         ? m_matrix
                                         : *std::ranges::find(m_points, value.name, &Parameter::name);
        if (value_text(value.value) != value_text(value_of(*now, *parameter))) edit.set(*now, value.name, value.value);
    }
}

NodePtr Placement::placed_at(const Matrix& pose) const {
    if (!movable() || pose == Matrix{}) return node;
    auto copy = std::make_shared<Node>(*node);
    for (Property& value : moved(pose, by_points(true))) {
        std::erase_if(copy->properties, [&](const Property& old) { return old.name == value.name; });
        copy->properties.insert(copy->properties.begin(), std::move(value));
    }
    return copy;
}

}  // namespace lucida::editor
