#include "model/commands.h"

#include "model/convert.h"
#include "model/placement.h"
#include "model/pose.h"

#include <algorithm>
#include <cmath>

namespace lucida::editor {
namespace {

NodePtr named(const NodePtr& node, std::string id) {
    auto copy = std::make_shared<Node>(*node);
    copy->id = std::move(id);
    return copy;
}

Vec3d rounded(Vec3 point, double step) {
    Vec3d result = wide(point);
    for (double& number : result) number = tidy(std::round(number / step) * step);
    return result;
}

}  // namespace

NodePtr Commands::placed(NodePtr node, const Spot& spot) const {
    if (node->kind == Kind::camera) return Placement(m_catalog, node).placed_at(spot.view);
    // A round size that suits the view.
    const double unit = std::pow(10.0, std::floor(std::log10(spot.distance / 3)));
    const double size = spot.distance < 7 * unit ? unit / 2 : spot.distance > 20 * unit ? 2 * unit : unit;
    const Vec3d point = rounded(spot.point, unit / 10);
    const Vec3d above = rounded(spot.point + Vec3{0, spot.distance / 3, 0}, unit / 10);
    const Matrix shining_down = Matrix::translation(above) * Matrix::rotation({1, 0, 0}, 90);
    if (node->kind == Kind::primitive) {
        const Matrix pose = Matrix::translation(point) * Matrix::scaling({size, size, size});
        const bool from_elsewhere = node->find("filename") != nullptr || node->child(Kind::primitive);
        return from_elsewhere ? node : Placement(m_catalog, node).placed_at(pose);
    }
    const Declaration* declaration = m_catalog.find(node->kind, node->type);
    if (node->kind != Kind::light || declaration == nullptr) return node;
    const Parameter* intensity = declaration->find("intensity");
    if (intensity != nullptr && intensity->is_emission && node->type != "classic") {
        auto brighter = std::make_shared<Node>(*node);
        brighter->set("intensity",
                      Color(std::ceil(spot.distance * spot.distance / 3 / static_cast<float>(unit * unit)) *
                            static_cast<float>(unit * unit)));
        node = brighter;
    }
    const Placement placement(m_catalog, node);
    if (!placement.movable()) {
        // A light that has no place of its own, and is not the sky, shines from a shape.
        if (node->type != "area") return node;
        const Matrix pose = shining_down * Matrix::scaling({size, size, size});
        return make_node(Kind::primitive, "rectangle",
                         {{"to_world", pose}, {"", make_node(Kind::light, node->type, {{"radiance", Color(8)}})}});
    }
    if (declaration->find("position") != nullptr) return placement.placed_at(Matrix::translation(above));
    const bool aimed = intensity != nullptr || declaration->find("irradiance") != nullptr;
    return aimed ? placement.placed_at(shining_down * Matrix::rotation({0, 1, 0}, intensity != nullptr ? 0 : 25))
                 : node;
}

void Commands::add(Kind kind, const std::string& type, const Spot& spot) {
    const Factory factory{m_catalog, m_session.index(), m_pick_file};
    const NodePtr fresh = factory.try_make(kind, type, m_session);
    if (!fresh) return;
    const std::vector<NodePtr> integrators = m_session.index().top_level(Kind::integrator);
    if (kind == Kind::integrator && !integrators.empty()) {
        m_session.edit(Session::tr("Change integrator"),
                       [&](SceneEdit& edit) { factory.retype(edit, *integrators[0], *fresh); });
        return m_session.select({integrators[0]->origin.element});
    }
    const std::string name = kind == Kind::camera ? "camera" : kind == Kind::light ? type + "_light" : type;
    m_session.add(Session::tr("Add %1").arg(qt(type)), [&](SceneEdit& edit) {
        edit.add(kind == Kind::integrator ? fresh : named(placed(fresh, spot), name));
    });
}

void Commands::duplicate() {
    m_session.add(Session::tr("Duplicate"), [&](SceneEdit& edit) {
        for (const NodePtr& node : m_session.selected()) {
            if (node->kind != Kind::integrator) edit.duplicate(*node);
        }
    });
}

void Commands::remove() {
    m_session.edit(Session::tr("Delete"), [&](SceneEdit& edit) { edit.remove(m_session.selected()); });
}

void Commands::toggle_hidden() {
    std::vector<NodePtr> nodes = m_session.selected();
    std::erase_if(nodes, [](const NodePtr& node) { return !can_hide(node->kind); });
    const bool hide = !std::ranges::all_of(nodes, &Node::hidden);
    m_session.edit(hide ? Session::tr("Hide") : Session::tr("Show"), [&](SceneEdit& edit) {
        for (const NodePtr& node : nodes) edit.set_hidden(*node, hide);
    });
}

void Commands::show_all() {
    m_session.edit(Session::tr("Show all"), [&](SceneEdit& edit) {
        for (const NodePtr& node : m_session.scene().objects) {
            if (node->hidden) edit.set_hidden(*node, false);
        }
    });
}

void Commands::group() {
    std::vector<NodePtr> shapes = m_session.selected();
    std::erase_if(shapes,
                  [](const NodePtr& node) { return node->kind != Kind::primitive || node->type == "shapegroup"; });
    if (shapes.empty()) return;
    std::vector<Property> members;
    members.reserve(shapes.size());
    for (const NodePtr& shape : shapes) members.push_back({"", named(shape, "")});
    const NodePtr group = named(make_node(Kind::primitive, "shapegroup", members), "group");
    const bool done = m_session.add(Session::tr("Group"), [&](SceneEdit& edit) {
        edit.add(named(make_node(Kind::primitive, "instance", {{"", group}}), "instance"), m_session.scene());
        edit.remove(shapes);
    });
    if (done) m_session.select({m_session.selection().back()});
}

void Commands::select_all() {
    std::vector<ElementId> elements;
    for (const NodePtr& node : m_session.scene().objects) {
        if (is_placed(node->kind)) elements.push_back(node->origin.element);
    }
    m_session.select(std::move(elements));
}

void Commands::move_camera(const NodePtr& camera, const Matrix& pose) {
    m_session.edit(Session::tr("Set camera from view"), [&](SceneEdit& edit) { edit.set(*camera, "to_world", pose); });
}

std::string Commands::copy() const { return clipboard_xml(m_session.selected(), m_session.scene()); }

void Commands::paste(const std::string& xml) {
    const bool whole = xml.find("<scene") != std::string::npos;
    try {
        Document pasted = Document::from_text(whole ? xml : "<scene>" + xml + "</scene>", m_session.scene().file);
        merge(resolve(pasted), Session::tr("Paste"));
    } catch (const SceneError& error) {
        emit m_session.warned(Session::tr("The clipboard holds no objects: %1").arg(problem_of(error).cause));
    }
}

void Commands::merge(const ResolvedScene& other, const QString& label) {
    m_session.add(label, [&](SceneEdit& edit) {
        for (const NodePtr& node : other.objects) {
            if (node->kind != Kind::integrator) edit.add(node, other);
        }
    });
}

void Commands::assign(const NodePtr& material, std::span<const NodePtr> shapes) {
    const auto takes_material = [](const NodePtr& node) {
        return node && node->kind == Kind::primitive && !node->child(Kind::primitive);
    };
    const bool ours = m_session.index().find(material->origin.element) == material;
    if (std::ranges::none_of(shapes, takes_material)) {
        const auto is_copy = [](const NodePtr& node) { return node && node->child(Kind::primitive); };
        if (std::ranges::any_of(shapes, is_copy))
            return emit m_session.warned(Session::tr("An instance has the materials of its group's shapes."));
        if (!ours) m_session.add(Session::tr("Add material"), [&](SceneEdit& edit) { edit.add(material); });
        return;
    }
    m_session.edit(Session::tr("Assign material"), [&](SceneEdit& edit) {
        const NodePtr used = ours ? material : edit.add(material, {}, true);
        for (const NodePtr& shape : shapes) {
            if (takes_material(shape) && shape->child(Kind::material) != used)
                edit.put(*shape, find_child(*shape, Kind::material), {"", used});
        }
    });
}

void Commands::paint(SceneEdit& edit, const Node& material, const NodePtr& texture) const {
    if (const NodePtr inner = material.child(Kind::material)) return paint(edit, *inner, texture);
    std::vector<Binding> colors = m_catalog.bind(material);
    std::erase_if(colors,
                  [](const Binding& b) { return b.parameter == nullptr || b.parameter->texture != TextureUse::color; });
    if (colors.empty()) throw Refusal("A \"" + material.type + "\" material has no colour that could take an image.");
    const auto main = std::ranges::find_if(colors, [](const Binding& b) {
        return b.parameter->name.starts_with("diffuse") || b.parameter->name == "base_color";
    });
    const Binding& slot = main != colors.end() ? *main : colors[0];
    nest(edit, m_catalog, material, *slot.parameter, slot.first(), texture);
}

void Commands::use_image(const std::filesystem::path& file, const NodePtr& shape) {
    if (shape && shape->kind == Kind::primitive && !shape->child(Kind::primitive)) {
        const NodePtr texture = make_node(Kind::texture, "bitmap", {{"filename", file.string()}});
        const NodePtr material = shape->child(Kind::material);
        if (!material)
            return assign(named(make_node(Kind::material, "diffuse", {{"reflectance", texture}}), file.stem()),
                          {&shape, 1});
        m_session.edit(Session::tr("Use image"), [&](SceneEdit& edit) { paint(edit, *material, texture); });
        return;
    }
    std::vector<NodePtr> skies = m_session.index().top_level(Kind::light);
    std::erase_if(skies, [](const NodePtr& light) { return light->type != "envmap" && light->type != "constant"; });
    m_session.add(Session::tr("Use image"), [&](SceneEdit& edit) {
        edit.add(named(make_node(Kind::light, "envmap", {{"filename", file.string()}}), file.stem()));
        edit.remove(skies);
    });
}

void Commands::add_mesh(const std::filesystem::path& file, const std::string& type) {
    m_session.add(Session::tr("Add mesh"), [&](SceneEdit& edit) {
        edit.add(named(make_node(Kind::primitive, type, {{"filename", file.string()}}), file.stem()));
    });
}

}  // namespace lucida::editor
