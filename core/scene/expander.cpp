#include "scene/expander.h"

#include "scene/files.h"
#include "scene/limits.h"
#include "scene/text.h"
#include "scene/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace lucida {
namespace {

/// Reads and removes the root's version. A file that states none is as old as the one that includes it.
bool take_version(Element& root, bool inherited) {
    const std::string* written = root.find("version");
    if (written == nullptr) return inherited;
    const std::string_view version = trimmed(*written);
    int major = 0;
    if (std::from_chars(version.begin(), version.end(), major).ec != std::errc{}) {
        throw SceneError(root.origin, in_quotes(version) + " is not a version such as 3.0.0");
    }
    std::erase_if(root.attributes, [](const Attribute& attribute) { return attribute.name == "version"; });
    return major < 2;
}

std::filesystem::path identity(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(file, error);
    return error ? file : canonical;
}

}  // namespace

Expander::Expander(Document& document, const Definitions& definitions, Shortcut shortcut)
    : m_document(document), m_definitions(definitions), m_shortcut(std::move(shortcut)) {
    for (const auto& [name, value] : definitions) m_parameters[name] = {value};
    const std::filesystem::path& file = *document.files()[0].path;
    m_search_path.push_back(file.parent_path());
    m_open_files.push_back(identity(file));
}

void Expander::run(const Sink& sink) {
    expand_file(0, false, sink);
    for (const auto& [name, value] : m_definitions) {
        if (m_parameters.at(name).used) continue;
        throw SceneError({m_document.files()[0].path},
                         fmt::format("the scene never uses ${}{}", name, suggestion(name, parameter_names(true))));
    }
}

void Expander::expand_file(std::size_t file, bool old_format, const Sink& sink) {
    if (const auto& error = m_document.files()[file].error) throw SceneError(*error);
    const ElementId id = m_document.files()[file].elements[0].id;
    Element root = m_document.read_start_tag(id);
    old_format = take_version(root, old_format);
    if (root.tag == "scene") {
        const bool at_top = m_depth + 1 == m_open_files.size();
        for (const ElementId child : m_document.children(id)) {
            if (at_top && m_shortcut && m_shortcut(child, fingerprint(child, old_format))) continue;
            expand(m_document.read(child), old_format, sink);
        }
    } else if (m_open_files.size() > 1) {
        root.children = m_document.read(id).children;
        expand(std::move(root), old_format, sink);
    } else {
        throw SceneError(root.origin, fmt::format("a scene file starts with <scene>, not <{}>", root.tag));
    }
}

std::optional<std::size_t> Expander::fingerprint(ElementId element, bool old_format) const {
    const SourceFile& file = m_document.files()[m_document.file_of(element)];
    const Extent& extent = m_document.extent(element);
    for (const Extent& part : std::span(&extent, extent.descendants + 1)) {
        const std::string_view tag = std::string_view(file.text).substr(part.begin + 1);
        if (tag.starts_with("include") || tag.starts_with("default") || tag.starts_with("path")) return std::nullopt;
    }
    const std::string_view text = std::string_view(file.text).substr(extent.begin, extent.end - extent.begin);
    const std::size_t parameters = text.find('$') != std::string_view::npos ? m_parameters_hash : 0;
    return std::hash<std::string_view>{}(text) + parameters + (old_format ? 1 : 0);
}

void Expander::expand(Element&& element, bool old_format, const Sink& sink) {
    if (++m_depth > limits::nesting) {
        throw SceneError(element.origin,
                         fmt::format("elements and includes nest deeper than the limit of {}", limits::nesting));
    }
    element.old_format = old_format;
    for (Attribute& attribute : element.attributes) substitute(attribute.value, element.origin);
    const std::string_view tag = element.tag;
    if (tag == "default" || tag == "path" || tag == "include") allow_no_children(element);
    if (tag == "default") {
        allow_attributes(element, {"name", "value"});
        const auto entry =
            m_parameters.try_emplace(required(element, "name"), Parameter{required(element, "value")}).first;
        m_parameters_hash = m_parameters_hash * 31 + std::hash<std::string>{}(entry->first + '=' + entry->second.value);
    } else if (tag == "path") {
        allow_attributes(element, {"value"});
        const std::filesystem::path folder = find_text_file(required(element, "value"), element.origin, m_search_path);
        std::erase(m_search_path, folder);
        m_search_path.insert(m_search_path.begin(), folder);
    } else if (tag == "include") {
        include(element, sink);
    } else {
        std::vector<Element> written = std::exchange(element.children, {});
        element.children.reserve(written.size());
        const Sink keep = [&](Element&& child) { element.children.push_back(std::move(child)); };
        for (Element& child : written) expand(std::move(child), old_format, keep);
        sink(std::move(element));
    }
    --m_depth;
}

void Expander::include(const Element& element, const Sink& sink) {
    allow_attributes(element, {"filename"});
    const std::string& name = required(element, "filename");
    if (++m_includes > limits::includes) {
        throw SceneError(element.origin,
                         fmt::format("the scene has more includes than the limit of {}", limits::includes));
    }
    const std::filesystem::path path = identity(find_text_file(name, element.origin, m_search_path));
    if (std::ranges::find(m_open_files, path) != m_open_files.end()) {
        throw SceneError(element.origin, in_quotes(name) + " includes itself, directly or in a cycle");
    }
    const std::size_t file = m_document.include(path, element.origin);
    if (!m_seen_files.insert(path).second) charge(m_document.files()[file].text.size(), element.origin);
    m_open_files.push_back(path);
    expand_file(file, element.old_format, sink);
    m_open_files.pop_back();
}

void Expander::substitute(std::string& text, const Origin& origin) {
    if (text.find('$') == std::string::npos) return;
    constexpr std::size_t longest_name = 256;
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("\\$")) {
            result += '$';
            at += 2;
            continue;
        }
        if (rest[0] != '$' || rest.size() == 1 || !is_name_letter(rest[1])) {
            result += text[at++];
            continue;
        }
        // The longest name that is defined wins, so that "$part_left.obj" can use `part`.
        const std::string_view tail = rest.substr(1, longest_name);
        const std::string_view word(tail.begin(), std::ranges::find_if_not(tail, is_name_letter));
        auto found = m_parameters.end();
        for (std::size_t length = word.size(); length > 0 && found == m_parameters.end(); --length) {
            found = m_parameters.find(word.substr(0, length));
        }
        if (found == m_parameters.end()) {
            throw SceneError(origin, fmt::format("${0} has no value: add a <default> above it, or pass -D {0}=...{1}",
                                                 word, suggestion(word, parameter_names(false))));
        }
        found->second.used = true;
        charge(std::max(found->second.value.size(), found->first.size()) - found->first.size(), origin);
        result += found->second.value;
        at += 1 + found->first.size();
    }
    text = std::move(result);
}

void Expander::charge(std::size_t bytes, const Origin& origin) {
    m_expansion += bytes;
    if (m_expansion <= limits::expansion_bytes) return;
    throw SceneError(origin, fmt::format("repeated includes and $parameters expand to more than the limit of {} MB",
                                         limits::expansion_bytes >> 20));
}

std::vector<std::string_view> Expander::parameter_names(bool only_used) const {
    std::vector<std::string_view> names;
    for (const auto& [name, parameter] : m_parameters) {
        if (parameter.used || !only_used) names.emplace_back(name);
    }
    return names;
}

}  // namespace lucida
