/// Turns edits of elements into splices that follow the file's own indentation and line ends.
#pragma once

#include <lucida/scene/document.h>

#include <map>

namespace lucida::editor {

/// Collects one Change, and leaves the document as it is meanwhile. New XML comes indented by four spaces a level.
class XmlEdit {
public:
    explicit XmlEdit(const Document& source) : document(source) {}

    std::string_view tag(ElementId element) const;
    /// Whether its file is older than version 2.0.
    bool old_format(ElementId element) const;
    /// The element's bytes.
    std::string_view source(ElementId element) const;
    /// The same, as new XML: moved to the left margin.
    std::string outdented(ElementId element) const;
    /// An attribute's bytes, between its quotes.
    std::optional<std::string_view> attribute(ElementId element, std::string_view name) const;
    /// Every element of every file with one of these tags.
    std::vector<ElementId> all(std::initializer_list<std::string_view> tags) const;

    /// `value` must be escaped already.
    void set_attribute(ElementId element, std::string_view name, std::string_view value);
    void remove_attribute(ElementId element, std::string_view name);
    /// The new element takes over the old one's id.
    void replace(ElementId element, std::string_view xml);
    void remove(ElementId element);
    void insert_before(ElementId element, std::string_view xml);
    /// `text` is indented as `element` is, and goes in as it stands.
    void insert_twin(ElementId element, std::string_view text);
    void append(ElementId parent, std::string_view xml);

    /// Where two edits overlap, the one that starts first wins.
    Change finish();

    const Document& document;

private:
    std::string_view text_of(ElementId element) const;
    std::string_view line_end(ElementId element) const;
    std::string_view indent_unit(ElementId element) const;
    std::string_view indent(ElementId element) const;
    /// Every line but the first starts with `margin`, and the last has no line end.
    std::string styled(std::string_view xml, ElementId near, std::string_view margin) const;
    void splice(ElementId near, std::size_t begin, std::size_t end, std::string text);
    void flush_appended(ElementId parent, const std::string& xml);

    Change m_splices;
    std::map<ElementId, std::string> m_appended;
};

/// The one splice that turns a file's text into `wanted`, without the start and the end that they share.
Splice difference(const Document& document, std::size_t file, std::string_view wanted);

}  // namespace lucida::editor
