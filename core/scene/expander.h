/// The textual half of resolving: `<default>`, `$name`, `<include>` and `<path>`.
#pragma once

#include <lucida/scene/resolve.h>

#include <functional>
#include <set>

namespace lucida {

class Expander {
public:
    using Sink = std::function<void(Element&&)>;

    /// Offered each child of a `<scene>` before it is parsed, with a hash of all that its expansion depends on, or
    /// none if it does more than stand for itself. True if the child needs no reading.
    using Shortcut = std::function<bool(ElementId, std::optional<std::size_t> fingerprint)>;

    Expander(Document& document, const Definitions& definitions, Shortcut shortcut);

    /// Hands over the elements directly inside `<scene>` one at a time, so that a large file is never all parsed.
    void run(const Sink& sink);
    const std::vector<std::filesystem::path>& search_path() const { return m_search_path; }

private:
    struct Parameter {
        std::string value;
        bool used = false;
    };

    void expand_file(std::size_t file, bool old_format, const Sink& sink);
    std::optional<std::size_t> fingerprint(ElementId element, bool old_format) const;
    void expand(Element&& element, bool old_format, const Sink& sink);
    void include(const Element& element, const Sink& sink);
    void substitute(std::string& text, const Origin& origin);
    void charge(std::size_t bytes, const Origin& origin);
    std::vector<std::string_view> parameter_names(bool only_used) const;

    Document& m_document;
    const Definitions& m_definitions;
    Shortcut m_shortcut;
    std::map<std::string, Parameter, std::less<>> m_parameters;
    std::vector<std::filesystem::path> m_search_path;
    std::vector<std::filesystem::path> m_open_files;
    std::set<std::filesystem::path> m_seen_files;
    std::size_t m_parameters_hash = 0;
    std::size_t m_includes = 0;
    std::size_t m_expansion = 0;
    std::size_t m_depth = 0;
};

}  // namespace lucida
