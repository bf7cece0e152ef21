#include "model/transform_edit.h"

#include "model/pose.h"

#include <lucida/scene/resolve.h>
#include <lucida/scene/write_xml.h>

#include <algorithm>
#include <cmath>

namespace lucida::editor {
namespace {

bool uses_parameter(std::string_view text) { return text.find('$') != std::string_view::npos; }

Matrix evaluate(std::string_view step) {
    Document document = Document::from_text(std::string("<scene><shape type='any'><transform name='t'>")
                                                .append(step)
                                                .append("</transform></shape></scene>"));
    return std::get<Matrix>(resolve(document).objects[0]->properties[0].value);
}

std::string triple_text(Vec3d v) {
    const double size = std::hypot(v[0], v[1], v[2]);
    for (double& number : v) number = tidy(number, size);
    return value_text(v);
}

std::string xyz_step(const char* tag, const Vec3d& v, double usual) {
    std::string step = std::string("<") + tag;
    for (int axis = 0; axis < 3; ++axis) {
        if (v[axis] != usual) step += std::string{' ', "xyz"[axis], '=', '"'} + number_text(v[axis]) + '"';
    }
    return step + "/>";
}

std::string matrix_step(Matrix matrix) {
    for (int index = 0; index < 4; ++index) {
        const double size = length(narrow(column(matrix, index)));
        for (auto& row : matrix.rows) row[index] = tidy(row[index], size);
    }
    return "<matrix value=\"" + value_text(matrix) + "\"/>";
}

std::string look_at_step(const Matrix& matrix, std::string_view tag) {
    const Vec3d origin = column(matrix, 3);
    // Far enough for seven digits to give the direction.
    const double reach = std::max(1.0, std::round(std::hypot(origin[0], origin[1], origin[2])));
    const Vec3d target = apply_to_point(matrix, {0, 0, reach});
    const bool upright = same_axes(matrix, Matrix::look_at(origin, target, {0, 1, 0}));
    return '<' + std::string(tag) + " origin=\"" + triple_text(origin) + "\" target=\"" + triple_text(target) +
           "\" up=\"" + triple_text(upright ? Vec3d{0, 1, 0} : column(matrix, 1)) + "\"/>";
}

std::vector<std::string> steps_of(const Matrix& matrix) {
    const Pose pose = Pose::of(matrix);
    if (!same_axes(matrix, pose.matrix())) return {matrix_step(matrix)};
    std::vector<std::string> steps;
    const auto [x, y, z] = pose.scale;
    if (x != y || y != z) {
        steps.push_back(xyz_step("scale", pose.scale, 1));
    } else if (x != 1) {
        steps.push_back("<scale value=\"" + number_text(x) + "\"/>");
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (pose.degrees[axis] == 0) continue;
        steps.push_back(std::string("<rotate ") + "xyz"[axis] + "=\"1\" angle=\"" + number_text(pose.degrees[axis]) +
                        "\"/>");
    }
    if (pose.position != Vec3d{}) steps.push_back(xyz_step("translate", pose.position, 0));
    return steps;
}

bool is_look_at(std::string_view tag) { return tag == "lookat" || tag == "lookAt"; }

/// Moves by changing the last step, or by adding one.
void shift(XmlEdit& xml, ElementId transform, ElementId last, const Matrix& offset) {
    const std::string_view tag = uses_parameter(xml.source(last)) ? "" : xml.tag(last);
    if (tag != "translate" && tag != "matrix" && !is_look_at(tag)) {
        return xml.append(transform, xyz_step("translate", Pose::of(offset).position, 0));
    }
    const Matrix moved = offset * evaluate(xml.source(last));
    const Vec3d position = Pose::of(moved).position;
    const std::string_view written = xml.attribute(last, "value").value_or("");
    if (tag == "translate") {
        if (!written.empty()) return xml.set_attribute(last, "value", value_text(position));
        return xml.replace(last, xyz_step("translate", position, 0));
    }
    if (is_look_at(tag)) {
        const Matrix target = evaluate(
            std::string("<translate value='").append(xml.attribute(last, "target").value_or("0")).append("'/>"));
        xml.set_attribute(last, "origin", value_text(position));
        return xml.set_attribute(last, "target", triple_text(column(offset * target, 3)));
    }
    const std::vector<std::string_view> items = list_items(written);
    if (items.size() != 16 || (items[15] != "1" && !items[15].starts_with("1.0")))
        return xml.replace(last, matrix_step(moved));
    std::string list(written);
    for (int row = 2; row >= 0; --row) {
        const std::string_view item = items[row * 4 + 3];
        if (offset.rows[row][3] != 0)
            list.replace(item.data() - written.data(), item.size(), number_text(position[row]));
    }
    xml.set_attribute(last, "value", list);
}

/// Keeps the text of each old step that means the same as a new one.
void replace_steps(XmlEdit& xml, ElementId transform, std::span<const ElementId> old, std::vector<std::string> steps) {
    for (std::string& step : steps) {
        const Matrix meaning = evaluate(step);
        const auto same =
            std::ranges::find_if(old, [&](ElementId id) { return same_matrix(meaning, evaluate(xml.source(id))); });
        if (same != old.end()) step = xml.source(*same);
    }
    for (std::size_t i = 0; i < std::max(old.size(), steps.size()); ++i) {
        if (i >= old.size()) {
            xml.append(transform, steps[i]);
        } else if (i >= steps.size()) {
            xml.remove(old[i]);
        } else if (steps[i] != xml.source(old[i])) {
            xml.replace(old[i], steps[i]);
        }
    }
}

}  // namespace

void rewrite_transform(XmlEdit& xml, ElementId transform, const Matrix& before, const Matrix& after) {
    if (before == after) return;
    std::vector<ElementId> steps = xml.document.children(transform);
    if (!steps.empty() && same_axes(before, after)) {
        Vec3d offset{};
        for (int axis = 0; axis < 3; ++axis) offset[axis] = after.rows[axis][3] - before.rows[axis][3];
        return shift(xml, transform, steps.back(), Matrix::translation(offset));
    }
    // Only the steps after the last `$name` are ours to rewrite; together they must make up the difference.
    Matrix wanted = after;
    const auto fixed = std::find_if(steps.rbegin(), steps.rend(), [&](ElementId id) {
        return uses_parameter(xml.source(id)) || xml.tag(id) == "include";
    });
    if (fixed != steps.rend() && before.inverse().finite()) {
        steps.erase(steps.begin(), fixed.base());
        Matrix tail;
        for (const ElementId step : steps) tail = evaluate(xml.source(step)) * tail;
        wanted = after * before.inverse() * tail;
    } else if (fixed != steps.rend()) {
        for (const ElementId step : steps) xml.remove(step);
        steps.clear();
    }
    const std::string_view only = steps.size() == 1 ? xml.tag(steps[0]) : "";
    if (only == "matrix") return xml.replace(steps[0], matrix_step(wanted));
    if (is_look_at(only) && is_rigid(wanted)) return xml.replace(steps[0], look_at_step(wanted, only));
    replace_steps(xml, transform, steps, steps_of(wanted));
}

std::string transform_xml(std::string_view name, const Matrix& matrix, Kind owner) {
    const bool aimed = owner == Kind::camera || owner == Kind::light;
    const bool turned = !same_axes(matrix, Matrix{});
    std::string xml = "<transform name=\"" + escaped(name) + "\">\n";
    for (const std::string& step :
         aimed&& turned&& is_rigid(matrix) ? std::vector{look_at_step(matrix, "lookat")} : steps_of(matrix)) {
        xml += "    " + step + '\n';
    }
    return xml + "</transform>\n";
}

std::vector<std::string_view> list_items(std::string_view list) {
    constexpr std::string_view separators = ", \t\r\n";
    std::vector<std::string_view> items;
    for (std::size_t at = 0; (at = list.find_first_not_of(separators, at)) != std::string_view::npos;
         at += items.back().size()) {
        items.push_back(list.substr(at, list.find_first_of(separators, at) - at));
    }
    return items;
}

}  // namespace lucida::editor
