#include "model/xml_edit.h"

#include <algorithm>
#include <tuple>

namespace lucida::editor {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t npos = std::string_view::npos;

/// Where the blanks before `offset` start.
std::size_t before_blanks(std::string_view text, std::size_t offset) {
    return text.substr(0, offset).find_last_not_of(" \t") + 1;
}

bool starts_line(std::string_view text, std::size_t offset) {
    const std::size_t start = before_blanks(text, offset);
    return start == 0 || text[start - 1] == '\n';
}

std::string_view tag_at(std::string_view text, const Extent& extent) {
    const std::string_view rest = text.substr(extent.begin + 1);
    return rest.substr(0, rest.find_first_of(" \t\r\n/>"));
}

}  // namespace

std::string_view XmlEdit::text_of(ElementId element) const { return document.files()[document.file_of(element)].text; }

std::string_view XmlEdit::tag(ElementId element) const { return tag_at(text_of(element), document.extent(element)); }

std::string_view XmlEdit::source(ElementId element) const {
    const Extent& extent = document.extent(element);
    return text_of(element).substr(extent.begin, extent.end - extent.begin);
}

bool XmlEdit::old_format(ElementId element) const {
    const auto version_of = [this](std::size_t file) {
        return attribute(document.files()[file].elements[0].id, "version");
    };
    const std::string_view version = version_of(document.file_of(element)).value_or(version_of(0).value_or(""));
    return version.starts_with('0') || version.starts_with("1.");
}

std::string XmlEdit::outdented(ElementId element) const {
    std::string text(source(element));
    const std::string margin = '\n' + std::string(indent(element));
    for (std::size_t at = 0; (at = text.find(margin, at)) != npos;) text.erase(++at, margin.size() - 1);
    return text;
}

std::optional<std::string_view> XmlEdit::attribute(ElementId element, std::string_view name) const {
    const Extent& extent = document.extent(element);
    std::string_view rest =
        source(element).substr(0, extent.content_begin - extent.begin).substr(1 + tag(element).size());
    for (std::size_t open = 0; (open = rest.find_first_of("\"'")) != npos;) {
        const std::size_t close = rest.find(rest[open], open + 1);
        if (close == npos) break;
        const std::string_view written = rest.substr(rest.find_first_not_of(white_space));
        if (written.substr(0, written.find_first_of("= \t\r\n")) == name)
            return rest.substr(open + 1, close - open - 1);
        rest.remove_prefix(close + 1);
    }
    return std::nullopt;
}

std::vector<ElementId> XmlEdit::all(std::initializer_list<std::string_view> tags) const {
    std::vector<ElementId> found;
    for (const SourceFile& file : document.files()) {
        for (const Extent& extent : file.elements) {
            if (std::ranges::find(tags, tag_at(file.text, extent)) != tags.end()) found.push_back(extent.id);
        }
    }
    return found;
}

void XmlEdit::set_attribute(ElementId element, std::string_view name, std::string_view value) {
    const std::string_view text = text_of(element);
    if (const auto old = attribute(element, name)) {
        const auto begin = static_cast<std::size_t>(old->data() - text.data());
        return splice(element, begin, begin + old->size(), std::string(value));
    }
    const std::size_t end = text.find_last_not_of(" \t\r\n/>", document.extent(element).content_begin - 1) + 1;
    splice(element, end, end, ' ' + std::string(name) + "=\"" + std::string(value) + '"');
}

void XmlEdit::remove_attribute(ElementId element, std::string_view name) {
    const auto old = attribute(element, name);
    if (!old) return;
    const std::string_view text = text_of(element);
    const auto value = static_cast<std::size_t>(old->data() - text.data());
    const std::size_t begin = text.find_last_not_of(white_space, text.rfind(name, value - 1) - 1) + 1;
    splice(element, begin, value + old->size() + 1, "");
}

void XmlEdit::replace(ElementId element, std::string_view xml) {
    const Extent& extent = document.extent(element);
    splice(element, extent.begin + 1, extent.end, styled(xml, element, indent(element)).substr(1));
}

void XmlEdit::remove(ElementId element) {
    const Extent& extent = document.extent(element);
    const std::string_view text = text_of(element);
    const std::size_t next = text.find_first_not_of(" \t\r", extent.end);
    if (starts_line(text, extent.begin) && next != npos && text[next] == '\n') {
        splice(element, before_blanks(text, extent.begin), next + 1, "");
    } else {
        splice(element, extent.begin, extent.end, "");
    }
}

void XmlEdit::insert_before(ElementId element, std::string_view xml) {
    const std::size_t begin = document.extent(element).begin;
    const std::string_view text = text_of(element);
    const std::string margin(indent(element));
    if (!starts_line(text, begin)) return splice(element, begin, begin, styled(xml, element, margin));
    const std::size_t line = before_blanks(text, begin);
    splice(element, line, line, (margin + styled(xml, element, margin)).append(line_end(element)));
}

void XmlEdit::insert_twin(ElementId element, std::string_view text) {
    const std::size_t end = document.extent(element).end;
    splice(element, end, end, std::string(line_end(element)).append(indent(element)).append(text));
}

void XmlEdit::append(ElementId parent, std::string_view xml) {
    std::string& lines = m_appended[parent].append(xml);
    if (!lines.ends_with('\n')) lines += '\n';
}

void XmlEdit::flush_appended(ElementId parent, const std::string& xml) {
    const Extent& extent = document.extent(parent);
    const std::string_view text = text_of(parent);
    const std::string outer(indent(parent));
    const Extent* child = extent.descendants > 0 ? &extent + 1 : nullptr;
    const std::string margin = child != nullptr && starts_line(text, child->begin)
                                   ? std::string(indent(child->id))
                                   : outer + std::string(indent_unit(parent));
    const std::string lines = styled(xml, parent, margin);
    const std::string end(line_end(parent));
    if (extent.content_end == extent.end) {
        splice(parent, before_blanks(text, extent.end - 2), extent.end,
               '>' + end + margin + lines + end + outer + "</" + std::string(tag(parent)) + '>');
    } else if (starts_line(text, extent.content_end)) {
        const std::size_t line = before_blanks(text, extent.content_end);
        splice(parent, line, line, margin + lines + end);
    } else {
        const bool inline_too = child != nullptr && lines.find('\n') == npos;
        splice(parent, extent.content_end, extent.content_end, inline_too ? lines : end + margin + lines + end + outer);
    }
}

Change XmlEdit::finish() {
    for (const auto& [parent, xml] : m_appended) flush_appended(parent, xml);
    std::ranges::stable_sort(m_splices, {}, [](const Splice& s) { return std::tuple(s.file, s.offset, s.length > 0); });
    Change change;
    for (Splice& splice : m_splices) {
        const Splice* last = change.empty() || change.back().file != splice.file ? nullptr : &change.back();
        if (last == nullptr || splice.offset >= last->offset + last->length) change.push_back(std::move(splice));
    }
    return change;
}

std::string_view XmlEdit::line_end(ElementId element) const {
    const std::string_view text = text_of(element);
    return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

std::string_view XmlEdit::indent_unit(ElementId element) const {
    const std::vector<Extent>& elements = document.files()[document.file_of(element)].elements;
    const std::string_view first = elements.size() > 1 ? indent(elements[1].id) : "";
    return first.empty() ? "    " : first;
}

std::string_view XmlEdit::indent(ElementId element) const {
    const std::string_view text = text_of(element);
    const Extent& extent = document.extent(element);
    if (!starts_line(text, extent.begin)) return extent.parent == ElementId::none ? "" : indent(extent.parent);
    const std::size_t start = before_blanks(text, extent.begin);
    return text.substr(start, extent.begin - start);
}

std::string XmlEdit::styled(std::string_view xml, ElementId near, std::string_view margin) const {
    const std::string_view unit = indent_unit(near);
    const std::string_view end = line_end(near);
    std::string result;
    while (!xml.empty()) {
        std::string_view line = xml.substr(0, xml.find('\n'));
        xml.remove_prefix(std::min(line.size() + 1, xml.size()));
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (!result.empty()) result.append(end).append(margin);
        for (; line.starts_with("    "); line.remove_prefix(4)) result += unit;
        result += line;
    }
    return result;
}

void XmlEdit::splice(ElementId near, std::size_t begin, std::size_t end, std::string text) {
    if (text_of(near).substr(begin, end - begin) == text) return;
    m_splices.push_back({document.file_of(near), begin, end - begin, std::move(text)});
}

Splice difference(const Document& document, std::size_t file, std::string_view wanted) {
    std::string_view old = document.files()[file].text;
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(old, wanted).in1 - old.begin());
    old.remove_prefix(start);
    wanted.remove_prefix(start);
    const auto end = static_cast<std::size_t>(
        std::mismatch(old.rbegin(), old.rend(), wanted.rbegin(), wanted.rend()).first - old.rbegin());
    return {file, start, old.size() - end, std::string(wanted.substr(0, wanted.size() - end))};
}

}  // namespace lucida::editor
