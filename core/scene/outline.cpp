#include "scene/outline.h"

#include "scene/limits.h"
#include "scene/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace lucida {
namespace {

/// Goes on after an error, so that elements keep their ids while someone types.
class Outliner {
public:
    explicit Outliner(SourceFile& file) : m_file(file), m_text(file.text) {}

    void run() {
        if (m_text.find('\0') != npos) return fail("this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        if (m_text.starts_with("\xEF\xBB\xBF")) m_at = 3;
        while (true) {
            while (m_at < m_text.size() && is_space(m_text[m_at])) m_line += m_text[m_at++] == '\n' ? 1 : 0;
            if (m_at == m_text.size()) break;
            step();
        }
        while (!m_open.empty()) {
            const Extent& unclosed = m_file.elements[m_open.back()];
            fail(fmt::format("<{}> is never closed", name_at(unclosed.begin + 1)), unclosed.line);
            close(m_at, m_at);
        }
        if (m_file.elements.empty()) fail("there is no <scene> in this file", 1);
    }

private:
    static constexpr std::size_t npos = std::string_view::npos;

    void step() {
        const std::string_view rest = m_text.substr(m_at);
        if (rest[0] != '<') {
            const std::string_view stray = rest.substr(0, rest.find('<'));
            fail("text outside any tag: " + in_quotes(trimmed(stray.substr(0, stray.find('\n')))));
            advance(m_at + stray.size());
        } else if (rest.starts_with("<!--")) {
            skip_past("-->", 4);
        } else if (rest.starts_with("<?")) {
            skip_past("?>", 2);
        } else if (rest.starts_with("<!DOCTYPE")) {
            skip_past(">", 2);
        } else if (rest.starts_with("</")) {
            end_tag();
        } else {
            start_tag();
        }
    }

    void skip_past(std::string_view closer, std::size_t opener_length) {
        const std::size_t found = m_text.find(closer, m_at + opener_length);
        if (found == npos) fail(fmt::format("{} has no {} after it", m_text.substr(m_at, opener_length), closer));
        advance(found == npos ? m_text.size() : found + closer.size());
    }

    void start_tag() {
        const std::string_view name = name_at(m_at + 1);
        if (name.empty()) fail("a tag's name must follow <");
        if (m_open.empty() && !m_file.elements.empty()) {
            fail(fmt::format("<{}> stands after the end of <{}>", name, name_at(m_file.elements[0].begin + 1)));
        }
        if (m_open.size() == limits::nesting) {
            fail(fmt::format("elements nest deeper than the limit of {}", limits::nesting));
        }
        const std::size_t end = end_of_tag();
        m_open.push_back(m_file.elements.size());
        m_file.elements.push_back({.begin = static_cast<std::uint32_t>(m_at),
                                   .content_begin = static_cast<std::uint32_t>(end),
                                   .line = m_line});
        if (m_text.substr(m_at, end - m_at).ends_with("/>")) close(end, end);
        advance(end);
    }

    void end_tag() {
        const std::string_view name = name_at(m_at + 2);
        const std::size_t end = end_of_tag();
        if (m_open.empty()) {
            fail(fmt::format("</{}> closes nothing", name));
        } else {
            const Extent& open = m_file.elements[m_open.back()];
            if (const std::string_view expected = name_at(open.begin + 1); expected != name) {
                fail(fmt::format("</{}> stands where <{}> of line {} should be closed", name, expected, open.line));
            }
            close(m_at, end);
        }
        advance(end);
    }

    std::size_t end_of_tag() {
        std::size_t values = 0;
        std::size_t at = m_at + 1;
        for (; at < m_text.size() && m_text[at] != '<'; ++at) {
            if (m_text[at] == '>') return at + 1;
            if (m_text[at] != '"' && m_text[at] != '\'') continue;
            if (++values > limits::attributes) {
                fail(fmt::format("a tag has more attributes than the limit of {}", limits::attributes));
            }
            at = end_of_value(at);
            if (at == m_text.size() || m_text[at] == '<') {
                fail("a quotation mark is missing in this tag");
                return at;
            }
        }
        fail("this tag has no closing >");
        return at;
    }

    /// The closing quote, or the `<` on a later line that shows it to be missing.
    std::size_t end_of_value(std::size_t quote) const {
        bool later_line = false;
        std::size_t at = quote + 1;
        for (; at < m_text.size() && m_text[at] != m_text[quote] && !(later_line && m_text[at] == '<'); ++at) {
            later_line |= m_text[at] == '\n';
        }
        return at;
    }

    void close(std::size_t content_end, std::size_t end) {
        Extent& element = m_file.elements[m_open.back()];
        element.content_end = static_cast<std::uint32_t>(content_end);
        element.end = static_cast<std::uint32_t>(end);
        element.descendants = static_cast<std::uint32_t>(m_file.elements.size() - m_open.back() - 1);
        m_open.pop_back();
    }

    std::string_view name_at(std::size_t begin) const {
        std::size_t end = begin;
        while (end < m_text.size() && is_name_letter(m_text[end])) ++end;
        return m_text.substr(begin, end - begin);
    }

    void advance(std::size_t to) {
        m_line += static_cast<int>(std::ranges::count(m_text.substr(m_at, to - m_at), '\n'));
        m_at = to;
    }

    void fail(std::string_view cause, int line = 0) {
        if (!m_file.error) m_file.error.emplace(Origin{m_file.path, line > 0 ? line : m_line}, cause);
    }

    SourceFile& m_file;
    std::string_view m_text;
    std::vector<std::size_t> m_open;
    std::size_t m_at = 0;
    int m_line = 1;
};

}  // namespace

void outline(SourceFile& file) {
    file.elements.clear();
    file.error.reset();
    Outliner(file).run();
}

}  // namespace lucida
