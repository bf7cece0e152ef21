#include "model/scene_edit.h"

#include <algorithm>

namespace lucida::editor {
namespace {

/// A copy whose file names are as `rename` gives them; `nested_copy` copies the objects inside.
template <class Rename, class Copy>
std::shared_ptr<Node> relocated(const Node& node, const ResolvedScene& home, Rename rename, const Copy& nested_copy) {
    auto copy = std::make_shared<Node>(node);
    copy->origin = {};
    for (Property& property : copy->properties) {
        if (const NodePtr child = nested(&property)) {
            property.value = nested_copy(child);
        } else if (auto* name = std::get_if<std::string>(&property.value)) {
            const bool absolute = std::filesystem::path(*name).is_absolute();
            if (const auto file = absolute ? *name : locate_file(*name, property.origin, home)) *name = rename(*file);
        }
    }
    return copy;
}

}  // namespace

std::string SceneEdit::free_id(const std::string& wanted) {
    const auto take = [&](const std::string& id) { return !index.find_id(id) && m_new_ids.insert(id).second; };
    if (take(wanted)) return wanted;
    const std::size_t mark = wanted.find_last_not_of("0123456789");
    const bool numbered = mark != std::string::npos && mark + 1 < wanted.size() && wanted[mark] == '_';
    const std::string stem = (numbered ? wanted.substr(0, mark) : wanted) + '_';
    int& number = m_last_numbers.try_emplace(stem, 1).first->second;
    while (true) {
        if (std::string id = stem + std::to_string(++number); take(id)) return id;
    }
}

const std::vector<ElementId>& SceneEdit::referrers(const std::string& id) {
    if (!m_referrers) {
        m_referrers.emplace();
        for (const ElementId element : xml.all({"ref", "alias"})) {
            std::string target(xml.attribute(element, "id").value_or(""));
            if (target.find('&') != std::string::npos) target = *xml.document.read_start_tag(element).find("id");
            for (std::size_t at = 0; (at = target.find("\\$", at)) != std::string::npos; ++at) target.erase(at, 1);
            (*m_referrers)[target].push_back(element);
        }
    }
    return (*m_referrers)[id];
}

void SceneEdit::set_hidden(const Node& node, bool hidden) {
    if (hidden) return xml.set_attribute(element_of(node.origin), "hidden", "true");
    xml.remove_attribute(element_of(node.origin), "hidden");
}

void SceneEdit::rename(const Node& node, const std::string& id) {
    if (id == node.id) return;
    if (id.empty()) throw Refusal("A name cannot be empty.");
    if (index.find_id(id)) throw Refusal("Another object is already called \"" + id + "\".");
    xml.set_attribute(element_of(node.origin), "id", escaped(id));
    for (const ElementId referrer : referrers(node.id)) xml.set_attribute(referrer, "id", escaped(id));
}

void SceneEdit::duplicate(const Node& node) {
    const ElementId element = element_of(node.origin);
    const Extent& original = xml.document.extent(element);
    if (original.parent == ElementId::none) throw Refusal("This object is a whole file. Copy and paste it instead.");
    Document twin = Document::from_text(std::string(xml.source(element)));
    XmlEdit renaming(twin);
    const Extent* source = &original;
    for (const Extent& part : twin.files()[0].elements) {
        const NodePtr inner = index.find((source++)->id);
        if (inner && !inner->id.empty()) renaming.set_attribute(part.id, "id", escaped(free_id(inner->id)));
    }
    twin.apply(renaming.finish());
    xml.insert_twin(element, twin.files()[0].text);
}

void SceneEdit::rescue(ElementId element) {
    ElementId top = element;
    for (ElementId parent{};
         (parent = xml.document.extent(top).parent) != ElementId::none && xml.tag(parent) != "scene";)
        top = parent;
    rescue(element, top, {element});
}

void SceneEdit::rescue(ElementId element, ElementId top, const std::set<ElementId>& leaving) {
    const auto stays = [&](ElementId referrer) {
        for (; referrer != ElementId::none; referrer = xml.document.extent(referrer).parent) {
            if (leaving.contains(referrer)) return false;
        }
        return true;
    };
    const NodePtr node = element != top ? index.find(element) : nullptr;
    if (node && !node->id.empty() &&
        (m_referred.contains(node->id) || std::ranges::any_of(referrers(node->id), stays))) {
        return xml.insert_before(top, xml.outdented(element));
    }
    for (const ElementId child : xml.document.children(element)) rescue(child, top, leaving);
}

void SceneEdit::remove(std::span<const NodePtr> nodes) {
    std::set<ElementId> leaving;
    for (const NodePtr& node : nodes) {
        leaving.insert(element_of(node->origin));
        if (xml.document.extent(node->origin.element).parent == ElementId::none) {
            throw Refusal("This object is a whole file. Remove its <include> in the XML pane.");
        }
        if (node->id.empty()) continue;
        for (const ElementId referrer : referrers(node->id)) {
            // An instance is nothing without its group, whereas a shape can do without its material.
            const ElementId user = xml.document.extent(referrer).parent;
            leaving.insert(node->kind == Kind::primitive && xml.tag(user) == "shape" ? user : referrer);
        }
    }
    for (const ElementId element : leaving) {
        rescue(element, element, leaving);
        xml.remove(element);
    }
}

NodePtr SceneEdit::add(const NodePtr& node, const ResolvedScene& home, bool reuse) {
    if (const auto known = m_added.find(node); known != m_added.end()) return known->second;
    const std::shared_ptr<Node> copy = adopt(*node, home);

    if (const NodePtr same = reuse ? index.find_id(copy->id) : nullptr) {
        const auto named = [](const Node& other) { return !other.id.empty(); };
        if (to_xml(*same, {.known = named}) == to_xml(*copy, {.known = named})) return m_added[node] = same;
    }
    const bool needs_name = !is_placed(copy->kind) && copy->kind != Kind::integrator;
    if (!copy->id.empty() || needs_name) copy->id = free_id(copy->id.empty() ? copy->type : copy->id);
    const std::string text = to_xml(*copy, style(root()));
    m_written.insert(copy.get());

    // What shapes may refer to goes above them, since Mitsuba reads from the top.
    const std::vector<ElementId> siblings =
        is_placed(copy->kind) ? std::vector<ElementId>{} : xml.document.children(root());
    const auto user = std::ranges::find_if(
        siblings, [&](ElementId id) { return xml.tag(id) == "shape" || xml.tag(id) == "include"; });
    if (user != siblings.end()) {
        xml.insert_before(*user, text);
    } else {
        xml.append(root(), text);
    }
    return m_added[node] = copy;
}

std::shared_ptr<Node> SceneEdit::adopt(const Node& node, const ResolvedScene& home) {
    return relocated(
        node, home, [&](const std::filesystem::path& file) { return file_name(root(), file); },
        [&](const NodePtr& child) -> NodePtr {
            if (belongs(*child)) return child;
            // A shape inside a group, or a light on a shape, would mean something else at the top.
            const bool shared =
                !is_placed(child->kind) || (child->kind == Kind::primitive && child->child(Kind::primitive));
            if (!child->id.empty() && shared) return add(child, home, true);
            const std::shared_ptr<Node> copy = adopt(*child, home);
            copy->id.clear();
            return copy;
        });
}

std::string clipboard_xml(std::span<const NodePtr> nodes, const ResolvedScene& home) {
    std::map<NodePtr, NodePtr> copies;
    const std::function<NodePtr(const NodePtr&)> copy = [&](const NodePtr& node) {
        NodePtr& known = copies[node];
        if (!known)
            known = relocated(*node, home, [](const std::filesystem::path& file) { return file.string(); }, copy);
        return known;
    };
    ResolvedScene scene;
    std::ranges::transform(nodes, std::back_inserter(scene.objects), copy);
    return to_xml(scene);
}

}  // namespace lucida::editor
