#include <lucida/scene/write_xml.h>

#include <lucida/scene/spelling.h>

#include <fmt/core.h>

#include <sstream>
#include <unordered_map>
#include <unordered_set>

namespace lucida {
namespace {

template <class... Visitors>
struct Overloaded : Visitors... {
    using Visitors::operator()...;
};

std::string attribute(std::string_view name, std::string_view value) {
    return value.empty() ? "" : fmt::format(" {}=\"{}\"", name, escaped(value));
}

class Writer {
public:
    explicit Writer(XmlStyle style = {}) : m_style(std::move(style)) {}

    /// Finds the objects that are used more than once, and the ids that are taken.
    void survey(const Node& node) {
        if (m_uses[&node]++ > 0) return;
        m_taken.insert(node.id);
        for (const Property& property : node.properties) survey(property);
    }

    void survey(const Property& property) {
        if (const auto* child = std::get_if<NodePtr>(&property.value)) survey(**child);
    }

    void write(const Node& node, std::string_view name, int depth) {
        if (const auto known = m_written.find(&node); known != m_written.end()) {
            return line(depth, "<ref" + attribute("name", name) + attribute("id", known->second) + "/>");
        }
        if (&node != subject && m_style.known && m_style.known(node)) {
            return line(depth, "<ref" + attribute("name", name) + attribute("id", node.id) + "/>");
        }
        const std::string id = choose_id(node);
        if (!id.empty()) m_written[&node] = id;
        const std::string start =
            fmt::format("<{} type=\"{}\"{}{}{}", tag_of(node.kind), escaped(node.type), attribute("name", name),
                        attribute("id", id), node.hidden ? " hidden=\"true\"" : "");
        // Without this, the upgrade would give it the old default, copper.
        const bool plain_mirror = m_style.old_format && node.kind == Kind::material &&
                                  node.type.ends_with("conductor") && node.find("material") == nullptr &&
                                  node.find("eta") == nullptr && node.find("k") == nullptr;
        if (node.properties.empty() && !plain_mirror) return line(depth, start + "/>");
        line(depth, start + '>');
        if (plain_mirror) write({"material", std::string("none")}, node.kind, depth + 1);
        for (const Property& property : node.properties) write(property, node.kind, depth + 1);
        line(depth, fmt::format("</{}>", tag_of(node.kind)));
    }

    void write(const Property& property, Kind owner, int depth) {
        const std::string spelling = m_style.old_format ? old_spelling(property.name) : property.name;
        const std::string name = attribute("name", spelling);
        const auto plain = [&](std::string_view tag, const Value& value) {
            line(depth, fmt::format("<{}{} value=\"{}\"/>", tag, name, escaped(value_text(value))));
        };
        std::visit(
            Overloaded{[&](bool) { plain("boolean", property.value); },
                       [&](std::int64_t) { plain("integer", property.value); },
                       [&](double) { plain("float", property.value); },
                       [&](const std::string&) { plain("string", property.value); },
                       [&](const Vec3d&) { plain(is_direction(property.name) ? "vector" : "point", property.value); },
                       [&](Color) { plain("rgb", property.value); },
                       [&](const Spectrum& s) { plain("rgb", owner == Kind::light ? s.emission : s.reflectance); },
                       [&](const Matrix& matrix) {
                           if (!m_style.transform) return write(matrix, name, depth);
                           std::istringstream lines(m_style.transform(spelling, matrix, owner));
                           for (std::string content; std::getline(lines, content);) line(depth, content);
                       },
                       [&](const Animation& keys) {
                           line(depth, "<animation" + name + '>');
                           for (const Keyframe& key : keys)
                               write(key.pose, attribute("time", number_text(key.time)), depth + 1);
                           line(depth, "</animation>");
                       },
                       [&](const NodePtr& child) { write(*child, spelling, depth); }},
            property.value);
    }

    void line(int depth, std::string_view content) {
        text.append(static_cast<std::size_t>(depth) * 4, ' ').append(content) += '\n';
    }

    std::string text;
    const Node* subject = nullptr;  ///< Written in full even if the file knows it.

private:
    static bool is_direction(std::string_view name) { return name.ends_with("direction") || name == "normal"; }

    void write(const Matrix& matrix, const std::string& attributes, int depth) {
        line(depth, "<transform" + attributes + '>');
        line(depth + 1, "<matrix value=\"" + value_text(matrix) + "\"/>");
        line(depth, "</transform>");
    }

    std::string choose_id(const Node& node) {
        if (node.id.empty() ? m_uses[&node] == 1 : m_given.insert(node.id).second) return node.id;
        const std::string_view stem = node.id.empty() ? tag_of(node.kind) : node.id;
        while (true) {
            if (std::string id = fmt::format("{}_{}", stem, ++m_made_up); m_taken.insert(id).second) return id;
        }
    }

    XmlStyle m_style;
    std::unordered_map<const Node*, int> m_uses;
    std::unordered_map<const Node*, std::string> m_written;
    std::unordered_set<std::string> m_taken;
    std::unordered_set<std::string> m_given;
    int m_made_up = 0;
};

}  // namespace

std::string to_xml(const ResolvedScene& scene) {
    Writer writer;
    for (const NodePtr& object : scene.objects) writer.survey(*object);
    writer.line(0, "<scene version=\"3.0.0\">");
    for (const NodePtr& object : scene.objects) writer.write(*object, "", 1);
    writer.line(0, "</scene>");
    return std::move(writer.text);
}

std::string to_xml(const Node& node, const XmlStyle& style) {
    Writer writer(style);
    writer.subject = &node;
    writer.survey(node);
    writer.write(node, "", 0);
    return std::move(writer.text);
}

std::string to_xml(const Property& property, const XmlStyle& style) {
    Writer writer(style);
    writer.survey(property);
    writer.write(property, Kind::material, 0);
    return std::move(writer.text);
}

std::string number_text(double number) {
    if (number == 0) return "0";
    const auto narrow = static_cast<float>(number);
    return narrow == number ? fmt::format("{}", narrow) : fmt::format("{}", number);
}

std::string value_text(const Value& value) {
    const auto triple = [](double a, double b, double c) {
        return number_text(a) + ", " + number_text(b) + ", " + number_text(c);
    };
    return std::visit(
        Overloaded{[](bool flag) { return std::string(flag ? "true" : "false"); },
                   [](std::int64_t whole) { return std::to_string(whole); },
                   [](double number) { return number_text(number); }, [](const std::string& text) { return text; },
                   [&](const Vec3d& v) { return triple(v[0], v[1], v[2]); },
                   [&](Color c) { return triple(c.r, c.g, c.b); },
                   [](const Matrix& matrix) {
                       std::string text;
                       for (const auto& row : matrix.rows) {
                           for (const double number : row) text += number_text(number) + ' ';
                       }
                       return text + "0 0 0 1";
                   },
                   [](const auto&) { return std::string(); }},
        value);
}

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        switch (c) {
            case '&':
                result += "&amp;";
                break;
            case '<':
                result += "&lt;";
                break;
            case '>':
                result += "&gt;";
                break;
            case '"':
                result += "&quot;";
                break;
            case '\'':
                result += "&apos;";
                break;
            case '$':
                result += "\\$";
                break;
            default:
                result += c > 0 && c < ' ' ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
        }
    }
    return result;
}

}  // namespace lucida
