#include "model/completion.h"

#include "model/convert.h"

#include <lucida/scene/spelling.h>

#include <QRegularExpression>

#include <algorithm>

namespace lucida::editor {
namespace {

class Completer {
public:
    Completer(const Session& session, const Catalog& catalog, std::size_t file, std::size_t tag_start)
        : m_session(session), m_catalog(catalog), m_xml(session.document()) {
        // The text is broken while a tag is typed, so the parent is the last element that is still open there.
        for (const Extent& extent : session.document().files()[file].elements) {
            if (extent.begin >= tag_start) break;
            if (extent.content_end >= tag_start && extent.content_begin < extent.end) m_parent = extent.id;
        }
    }

    QString parent_tag() const { return m_parent == ElementId::none ? "" : qt(m_xml.tag(m_parent)); }

    QStringList tags() const {
        const QString parent = parent_tag();
        if (parent == "transform") return {"translate", "rotate", "scale", "lookat", "matrix"};
        if (parent == "animation") return {"transform"};
        QStringList words = parent == "scene"
                                ? QStringList{"default", "include", "path", "alias"}
                                : QStringList{"float", "integer", "boolean",   "string",    "rgb", "spectrum",
                                              "point", "vector",  "transform", "animation", "ref"};
        for (const std::string_view tag : kind_tags) {
            if (kind_with_tag(tag)) words << qt(tag);
        }
        return words;
    }

    static QStringList attributes(const QString& tag) {
        if (kind_with_tag(tag.toStdString())) return {"type", "id", "name", "hidden"};
        static const std::map<QString, QStringList> special{{"translate", {"x", "y", "z", "value"}},
                                                            {"scale", {"x", "y", "z", "value"}},
                                                            {"rotate", {"x", "y", "z", "angle"}},
                                                            {"lookat", {"origin", "target", "up"}},
                                                            {"matrix", {"value"}},
                                                            {"ref", {"id", "name"}},
                                                            {"include", {"filename"}},
                                                            {"alias", {"id", "as"}},
                                                            {"transform", {"name", "time"}},
                                                            {"path", {"value"}}};
        return special.contains(tag) ? special.at(tag) : QStringList{"name", "value"};
    }

    QStringList values(const QString& tag, const QString& attribute, const QString& name) const {
        QStringList words;
        const std::optional<Kind> kind = kind_with_tag(tag.toStdString());
        if (attribute == "type" && kind) {
            for (const std::string& type : m_catalog.registry.types(*kind)) words << qt(type);
        } else if (attribute == "id" && tag == "ref") {
            for (const NodePtr& node : m_session.scene().objects) {
                const bool shared = !is_placed(node->kind) || node->child(Kind::primitive);
                if (shared && !node->id.empty()) words << qt(node->id);
            }
        } else if (attribute == "hidden" || (tag == "boolean" && attribute == "value")) {
            words = {"true", "false"};
        } else {
            words = from_parameters(attribute, name);
        }
        return words;
    }

    QStringList parameters() const {
        QStringList words;
        for (const ElementId element : m_xml.all({"default"}))
            words << '$' + qt(m_xml.attribute(element, "name").value_or(""));
        return words;
    }

private:
    QStringList from_parameters(const QString& attribute, const QString& name) const {
        const std::optional<Kind> kind = kind_with_tag(parent_tag().toStdString());
        if (!kind) return {};
        const NodePtr known = m_session.index().find(m_parent);
        const std::string written(m_xml.attribute(m_parent, "type").value_or(""));
        const Node parent{.kind = *kind,
                          .type = known && m_catalog.find(*kind, written) == nullptr ? known->type : written};
        QStringList words;
        for (const Binding& binding : m_catalog.bind(parent)) {
            const Parameter& parameter = *binding.parameter;
            const QString spelled =
                qt(m_xml.old_format(m_parent) ? old_spelling(parameter.name) : std::string(parameter.name));
            if (attribute == "name") words << spelled;
            if (attribute != "value" || spelled != name) continue;
            for (const std::string_view choice : parameter.choices) words << qt(choice);
            for (const NamedNumber& number : parameter.names) words << qt(number.name);
        }
        return words;
    }

    const Session& m_session;
    const Catalog& m_catalog;
    XmlEdit m_xml;
    ElementId m_parent = ElementId::none;
};

}  // namespace

Completion complete(const Session& session, const Catalog& catalog, std::size_t file, std::size_t offset) {
    const std::string_view before = std::string_view(session.document().files()[file].text).substr(0, offset);
    const std::size_t start = before.find_last_of("<>");
    if (start == std::string_view::npos || before[start] == '>' || offset - start > 1000) return {};
    const QString text = qt(before.substr(start));
    const Completer completer(session, catalog, file, start);

    static const QRegularExpression tag_name(R"(^<(/?)(\w*)$)");
    static const QRegularExpression in_tag(
        R"(^<(\w+)(?:\s+\w+\s*=\s*(?:"[^"]*"|'[^']*'))*\s+(\w*)(?:\s*=\s*(["'])([^"']*))?$)");
    static const QRegularExpression name_attribute(R"(\sname\s*=\s*["'](\w*))");
    if (const auto match = tag_name.match(text); match.hasMatch()) {
        return {match.captured(2),
                match.capturedLength(1) > 0 ? QStringList{completer.parent_tag() + '>'} : completer.tags()};
    }
    const auto match = in_tag.match(text);
    if (!match.hasMatch()) return {};
    if (match.capturedLength(3) == 0) return {match.captured(2), Completer::attributes(match.captured(1))};
    const QString value = match.captured(4);
    if (value.contains('$')) return {value.mid(value.lastIndexOf('$')), completer.parameters()};
    return {value, completer.values(match.captured(1), match.captured(2), name_attribute.match(text).captured(1))};
}

}  // namespace lucida::editor
