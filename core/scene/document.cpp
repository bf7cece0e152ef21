#include <lucida/scene/document.h>

#include "scene/files.h"
#include "scene/outline.h"

#include <tinyxml2.h>

#include <algorithm>

namespace lucida {
namespace {

std::size_t number(ElementId id) { return static_cast<std::size_t>(id); }

/// Pairs tinyxml2's elements with the outline's extents, which list them in the same order.
Element copy(const tinyxml2::XMLElement& parsed, std::span<const Extent> extents, const SourceFile& file) {
    Element element{.tag = parsed.Name(), .origin = {file.path, extents[0].line, extents[0].id}};
    element.attributes.reserve(parsed.FirstAttribute() != nullptr ? 2 : 0);
    for (const auto* attribute = parsed.FirstAttribute(); attribute != nullptr; attribute = attribute->Next()) {
        element.attributes.push_back({attribute->Name(), attribute->Value()});
    }
    extents = extents.subspan(1);
    for (const auto* child = parsed.FirstChildElement(); child != nullptr && !extents.empty();
         child = child->NextSiblingElement()) {
        const std::size_t size = extents[0].descendants + 1;
        element.children.push_back(copy(*child, extents.first(size), file));
        extents = extents.subspan(size);
    }
    return element;
}

Element parse(std::string_view xml, std::span<const Extent> extents, const SourceFile& file) {
    tinyxml2::XMLDocument parsed;
    if (parsed.Parse(xml.data(), xml.size()) == tinyxml2::XML_SUCCESS && parsed.RootElement() != nullptr) {
        return copy(*parsed.RootElement(), extents, file);
    }
    throw SceneError({file.path, extents[0].line + std::max(parsed.ErrorLineNum() - 1, 0)},
                     parsed.ErrorID() == tinyxml2::XML_ERROR_PARSING_ATTRIBUTE
                         ? "each attribute must be written once, as name=\"value\""
                         : "this is not well-formed XML");
}

}  // namespace

const std::string* Element::find(std::string_view name) const {
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : &found->value;
}

Document Document::open(const std::filesystem::path& file) { return from_text(read_text_file(file, {}), file); }

Document Document::from_text(std::string xml, std::filesystem::path file) {
    Document document;
    document.add_file(std::move(xml), std::move(file));
    return document;
}

std::size_t Document::include(const std::filesystem::path& file, const Origin& asker) {
    const auto same = [&](const SourceFile& known) { return *known.path == file; };
    const auto found = static_cast<std::size_t>(std::ranges::find_if(m_files, same) - m_files.begin());
    if (found == m_files.size()) add_file(read_text_file(file, asker), file);
    return found;
}

void Document::rename(std::size_t file, std::filesystem::path path) {
    m_files.at(file).path = std::make_shared<const std::filesystem::path>(std::move(path));
}

bool Document::contains(ElementId element) const {
    if (element == ElementId::none || number(element) >= m_places.size()) return false;
    const Place place = m_places[number(element)];
    const std::vector<Extent>& elements = m_files[place.file].elements;
    return place.index < elements.size() && elements[place.index].id == element;
}

std::size_t Document::file_of(ElementId element) const { return m_places.at(number(element)).file; }

const Extent& Document::extent(ElementId element) const {
    return m_files[file_of(element)].elements.at(m_places[number(element)].index);
}

std::vector<ElementId> Document::children(ElementId element) const {
    const Extent* parent = &extent(element);
    std::vector<ElementId> found;
    for (const Extent* child = parent + 1; child <= parent + parent->descendants; child += child->descendants + 1) {
        found.push_back(child->id);
    }
    return found;
}

Element Document::read(ElementId element) const {
    const SourceFile& file = m_files[file_of(element)];
    const Extent& where = extent(element);
    return parse(std::string_view(file.text).substr(where.begin, where.end - where.begin),
                 {&where, where.descendants + 1}, file);
}

Element Document::read_start_tag(ElementId element) const {
    const SourceFile& file = m_files[file_of(element)];
    const Extent& where = extent(element);
    std::string tag = file.text.substr(where.begin, where.content_begin - where.begin);
    if (!tag.ends_with("/>")) tag.insert(tag.end() - 1, '/');
    return parse(tag, {&where, 1}, file);
}

Change Document::apply(const Change& change) {
    Change undo;
    for (auto first = change.begin(); first != change.end();) {
        const auto last = std::find_if(first, change.end(), [&](const Splice& s) { return s.file != first->file; });
        apply({first, last}, undo);
        first = last;
    }
    return undo;
}

void Document::apply(std::span<const Splice> splices, Change& undo) {
    SourceFile& file = m_files.at(splices[0].file);
    std::string text;
    text.reserve(file.text.size() + splices[0].text.size());
    // The old elements that stay, at their new offsets.
    std::vector<std::pair<std::size_t, ElementId>> kept;
    kept.reserve(file.elements.size());
    auto old = file.elements.begin();
    std::size_t copied = 0;
    const auto keep_until = [&](std::size_t offset) {
        for (; old != file.elements.end() && old->begin < offset; ++old) {
            kept.emplace_back(old->begin - copied + text.size(), old->id);
        }
        text.append(file.text, copied, offset - copied);
    };
    const std::size_t first_undo = undo.size();
    for (const Splice& splice : splices) {
        keep_until(splice.offset);
        undo.push_back({splice.file, text.size(), splice.text.size(), file.text.substr(splice.offset, splice.length)});
        copied = splice.offset + undo.back().text.size();
        for (; old != file.elements.end() && old->begin < copied; ++old) undo.back().ids.push_back(old->id);
        text += splice.text;
    }
    keep_until(file.text.size());
    file.text = std::move(text);
    outline(file);

    auto known = kept.begin();
    for (Extent& element : file.elements) {
        while (known != kept.end() && known->first < element.begin) ++known;
        if (known != kept.end() && known->first == element.begin) element.id = known->second;
    }
    for (std::size_t i = 0; i < splices.size(); ++i) {
        const Splice& place = undo[first_undo + i];
        auto element = std::ranges::lower_bound(file.elements, place.offset, {}, &Extent::begin);
        for (const ElementId id : splices[i].ids) {
            if (element != file.elements.end() && element->begin < place.offset + place.length) (element++)->id = id;
        }
    }
    index(splices[0].file);
}

void Document::add_file(std::string text, std::filesystem::path path) {
    m_files.push_back({std::make_shared<const std::filesystem::path>(std::move(path)), std::move(text)});
    outline(m_files.back());
    index(m_files.size() - 1);
}

void Document::index(std::size_t file) {
    std::vector<const Extent*> open;
    std::uint32_t position = 0;
    for (Extent& element : m_files[file].elements) {
        if (element.id == ElementId::none) {
            element.id = static_cast<ElementId>(m_places.size());
            m_places.emplace_back();
        }
        m_places.at(number(element.id)) = {static_cast<std::uint32_t>(file), position++};
        while (!open.empty() && open.back() + open.back()->descendants < &element) open.pop_back();
        element.parent = open.empty() ? ElementId::none : open.back()->id;
        open.push_back(&element);
    }
}

}  // namespace lucida
