#include <lucida/scene/resolve.h>

#include "scene/expander.h"
#include "scene/limits.h"
#include "scene/text.h"
#include "scene/upgrade.h"
#include "scene/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>

namespace lucida {

struct LiveResolver::Memory {
    struct Link {
        std::string id;
        NodePtr node;
        std::size_t height = 0;
    };
    struct Object {
        std::size_t fingerprint = 0;
        NodePtr node{};
        std::size_t height = 0;
        std::vector<Link> declares{};
        std::vector<Link> refers_to{};
    };
    /// By the id of a child of `<scene>`.
    std::unordered_map<ElementId, Object> objects;
};

namespace {

using Memory = LiveResolver::Memory;

std::vector<std::string_view> valid_tags(bool with_values) {
    std::vector<std::string_view> tags{"default", "include", "path", "alias"};
    std::ranges::copy_if(kind_tags, std::back_inserter(tags), [](auto tag) { return kind_with_tag(tag).has_value(); });
    if (with_values) {
        tags.insert(tags.end(), {"float", "integer", "boolean", "string", "point", "vector", "rgb", "srgb", "spectrum",
                                 "blackbody", "transform", "animation", "ref"});
    }
    return tags;
}

void refuse_repeated_names(const Node& node) {
    std::vector<const Property*> named;
    for (const Property& property : node.properties) {
        if (!property.name.empty()) named.push_back(&property);
    }
    std::ranges::sort(named,
                      [](const Property* a, const Property* b) { return std::tie(a->name, a) < std::tie(b->name, b); });
    const auto first = std::ranges::adjacent_find(named, {}, &Property::name);
    if (first == named.end()) return;
    throw SceneError(first[1]->origin, fmt::format("{} is given twice, first on line {}", in_quotes(first[0]->name),
                                                   first[0]->origin.line));
}

/// Builds each object as it is read. Only one that refers to a later id waits, as an Element, for the end.
class Resolver {
public:
    Resolver(Document& document, const Definitions& definitions, Memory* memory)
        : m_expander(document, definitions,
                     memory != nullptr ? Expander::Shortcut(std::bind_front(&Resolver::recall, this)) : nullptr),
          m_memory(memory) {
        if (memory != nullptr) m_named.reserve(memory->objects.size());
        m_scene.file = *document.files()[0].path;
    }

    ResolvedScene run() {
        m_expander.run([this](Element&& element) { add(std::move(element)); });
        for (; !m_waiting.empty(); m_waiting.pop_front()) place(m_waiting.front().first, m_waiting.front().second);
        std::erase(m_scene.objects, nullptr);
        m_scene.search_path = m_expander.search_path();
        m_scene.warnings = m_upgrader.warnings();
        return std::move(m_scene);
    }

private:
    struct Built {
        Value value;
        std::size_t height = 0;  ///< The longest chain of objects below it.
    };
    struct Named {
        const Element* element = nullptr;  ///< Valid until `built` is set.
        Origin origin;
        std::optional<Built> built{};
        bool building = false;
    };

    void add(Element&& element) {
        const std::string_view tag = element.tag;
        if (!kind_with_tag(tag) && tag != "alias" && tag != "ref" &&
            !(tag == "spectrum" && element.find("id") != nullptr)) {
            refuse_tag(element, "scene", valid_tags(false));
        }
        const std::size_t slot = m_scene.objects.size();
        m_scene.objects.emplace_back();
        if (is_ready(element)) {
            declare(element);
            const std::size_t height = place(element, slot);
            if (m_fingerprint) remember(element, *m_fingerprint, height);
        } else {
            declare(m_waiting.emplace_back(std::move(element), slot).first);
        }
    }

    /// Returns the height of what it built.
    std::size_t place(const Element& element, std::size_t slot) {
        const Built built = build(element, 0);
        const auto* node = std::get_if<NodePtr>(&built.value);
        if (node != nullptr && element.tag != "alias") m_scene.objects[slot] = *node;
        return built.height;
    }

    void remember(const Element& element, std::size_t fingerprint, std::size_t height) {
        Memory::Object object{fingerprint, m_scene.objects.back(), height};
        if (kind_with_tag(element.tag) && collect_links(element, object))
            m_memory->objects[element.origin.element] = std::move(object);
    }

    /// False for what is not worth remembering: aliases, and ids of values.
    bool collect_links(const Element& element, Memory::Object& object) const {
        if (element.tag == "alias") return false;
        if (const std::string* id = element.tag == "ref" ? element.find("id") : declared_id(element)) {
            const std::optional<Built>& built = m_named.at(*id).built;
            if (!built || !std::holds_alternative<NodePtr>(built->value)) return false;
            (element.tag == "ref" ? object.refers_to : object.declares)
                .push_back({*id, std::get<NodePtr>(built->value), built->height});
        }
        return std::ranges::all_of(element.children,
                                   [&](const Element& child) { return collect_links(child, object); });
    }

    bool recall(ElementId element, std::optional<std::size_t> fingerprint) {
        m_fingerprint = fingerprint;
        const auto found = m_memory->objects.find(element);
        if (found == m_memory->objects.end() || found->second.fingerprint != fingerprint) return false;
        Memory::Object& object = found->second;
        if (!std::ranges::all_of(object.refers_to, [&](Memory::Link& link) { return relink(object, link); }))
            return false;
        for (const Memory::Link& link : object.declares) {
            declare(link.id, Named{nullptr, link.node->origin, Built{link.node, link.height}});
        }
        m_scene.objects.push_back(object.node);
        return true;
    }

    /// Points a shape at the edited form of its material without reading it again, since thousands may share one.
    bool relink(Memory::Object& object, Memory::Link& link) const {
        const auto found = m_named.find(link.id);
        if (found == m_named.end()) return false;
        const std::optional<Built>& built = found->second.built;
        if (!built) return false;
        const NodePtr* now = std::get_if<NodePtr>(&built->value);
        if (now == nullptr || *now == link.node) return now != nullptr;
        if (object.node->kind != Kind::primitive || object.refers_to.size() != 1 || built->height != link.height)
            return false;
        auto shape = std::make_shared<Node>(*object.node);
        const auto user = std::ranges::find_if(shape->properties, [&](const Property& property) {
            return std::holds_alternative<NodePtr>(property.value) && std::get<NodePtr>(property.value) == link.node;
        });
        if (user == shape->properties.end()) return false;
        user->value = link.node = *now;
        if (!shape->id.empty()) object.declares.front().node = shape;
        object.node = std::move(shape);
        return true;
    }

    static bool refers(const Element& element) { return element.tag == "ref" || element.tag == "alias"; }

    static const std::string* declared_id(const Element& element) {
        if (element.tag == "alias") return &required(element, "as");
        const std::string* id = element.tag == "ref" ? nullptr : element.find("id");
        return id != nullptr && !id->empty() ? id : nullptr;
    }

    bool is_ready(const Element& element) const {
        if (!refers(element))
            return std::ranges::all_of(element.children, [&](auto& child) { return is_ready(child); });
        const auto found = m_named.find(required(element, "id"));
        return found != m_named.end() && found->second.built;
    }

    void declare(const Element& element) {
        if (const std::string* id = declared_id(element)) declare(*id, Named{&element, element.origin});
        for (const Element& child : element.children) declare(child);
    }

    void declare(const std::string& id, const Named& named) {
        const auto [entry, fresh] = m_named.try_emplace(id, named);
        if (fresh) return;
        const Origin& first = entry->second.origin;
        throw SceneError(named.origin, fmt::format("the id {} is already used at {}:{}", in_quotes(id),
                                                   first.file->filename().string(), first.line));
    }

    Built build(const Element& element, std::size_t depth) {
        const std::string* id = declared_id(element);
        if (id == nullptr) return build_afresh(element, depth);
        return build_named(m_named.at(*id), depth);
    }

    Built build_named(Named& named, std::size_t depth) {
        if (!named.built) {
            named.building = true;
            named.built = build_afresh(*named.element, depth);
        }
        return *named.built;
    }

    Built build_afresh(const Element& element, std::size_t depth) {
        check_nesting(depth, element);
        if (refers(element)) return follow(element, depth);
        if (const std::optional<Kind> kind = kind_with_tag(element.tag)) return build_object(element, *kind, depth);
        if (std::optional<Value> value = read_value(element, m_expander.search_path())) return {std::move(*value)};
        const std::vector<std::string_view> tags = valid_tags(true);
        throw SceneError(element.origin, fmt::format("<{}> is not a tag that can stand here{}", element.tag,
                                                     suggestion(element.tag, tags)));
    }

    Built follow(const Element& element, std::size_t depth) {
        allow_no_children(element);
        allow_attributes(element, {"id", element.tag == "ref" ? "name" : "as"});
        const std::string& id = required(element, "id");
        const auto found = m_named.find(id);
        if (found == m_named.end()) {
            std::vector<std::string_view> ids;
            ids.reserve(m_named.size());
            for (const auto& entry : m_named) ids.emplace_back(entry.first);
            throw SceneError(element.origin, "nothing has the id " + in_quotes(id) + suggestion(id, ids));
        }
        if (found->second.building && !found->second.built) {
            throw SceneError(element.origin, in_quotes(id) + " refers to itself, directly or in a cycle");
        }
        return build_named(found->second, element.tag == "alias" ? depth + 1 : depth);
    }

    Built build_object(const Element& element, Kind kind, std::size_t depth) {
        allow_attributes(element, {"type", "id", "name", "hidden"});
        Node node{.kind = kind, .type = lowered(trimmed(required(element, "type"))), .origin = element.origin};
        if (const std::string* id = element.find("id")) node.id = *id;
        if (const std::string* hidden = element.find("hidden")) node.hidden = read_boolean(*hidden, element.origin);
        std::size_t height = 0;
        node.properties.reserve(element.children.size());
        for (const Element& child : element.children) {
            Built built = build(child, depth + 1);
            if (child.tag == "alias") continue;
            height = std::max(height, built.height + 1);
            node.properties.push_back(property_of(child, std::move(built.value)));
        }
        check_nesting(height, element);
        refuse_repeated_names(node);
        if (element.old_format) m_upgrader.upgrade(node);
        return {std::make_shared<const Node>(std::move(node)), height};
    }

    static Property property_of(const Element& element, Value value) {
        Property property{.value = std::move(value), .origin = element.origin};
        const bool object = std::holds_alternative<NodePtr>(property.value);
        if (!object || element.find("name") != nullptr) property.name = required(element, "name");
        if (!object && property.name.empty()) throw SceneError(element.origin, "a value's name cannot be empty");
        if (const std::string* text = element.find("value"); text != nullptr && element.tag != "string") {
            property.written = *text;
        }
        return property;
    }

    static void check_nesting(std::size_t levels, const Element& element) {
        if (levels <= limits::nesting) return;
        throw SceneError(element.origin,
                         fmt::format("objects and references nest deeper than the limit of {}", limits::nesting));
    }

    Expander m_expander;
    Memory* m_memory;
    std::optional<std::size_t> m_fingerprint;  ///< Of the child of `<scene>` that is being read.
    Upgrader m_upgrader;
    ResolvedScene m_scene;
    std::unordered_map<std::string, Named> m_named;
    std::list<std::pair<Element, std::size_t>> m_waiting;  ///< With their slots in the scene's objects.
};

}  // namespace

std::optional<Kind> kind_with_tag(std::string_view tag) {
    const auto kind = static_cast<Kind>(std::ranges::find(kind_tags, tag) - kind_tags.begin());
    return stands_in_scenes(kind) ? std::optional(kind) : std::nullopt;
}

ResolvedScene resolve(Document& document, const Definitions& definitions) {
    return Resolver(document, definitions, nullptr).run();
}

ResolvedScene LiveResolver::resolve(Document& document) {
    if (!m_memory) m_memory = std::make_shared<Memory>();
    ResolvedScene scene = Resolver(document, {}, m_memory.get()).run();
    if (m_memory->objects.size() > scene.objects.size()) {
        std::erase_if(m_memory->objects, [&](const auto& entry) { return !document.contains(entry.first); });
    }
    return scene;
}

}  // namespace lucida
