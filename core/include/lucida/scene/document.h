/// A scene as its author wrote it: the unmodified bytes of a file and of its includes, and where each element lies.
#pragma once

#include <lucida/scene/error.h>

#include <optional>
#include <vector>

namespace lucida {

struct Attribute {
    std::string name{};
    std::string value{};
};

/// A parsed copy of an element, with entities decoded and `$name` left as written.
struct Element {
    std::string tag{};
    std::vector<Attribute> attributes{};
    std::vector<Element> children{};
    Origin origin{};
    bool old_format = false;  ///< Set by the resolver for what a file older than version 2.0 holds.

    /// An attribute's value, or null.
    const std::string* find(std::string_view name) const;
};

/// Where an element lies in its file, as byte offsets. `<tag/>` has its content, of no length, at `end`.
struct Extent {
    ElementId id = ElementId::none;
    ElementId parent = ElementId::none;
    std::uint32_t begin = 0;
    std::uint32_t content_begin = 0;
    std::uint32_t content_end = 0;
    std::uint32_t end = 0;
    std::uint32_t descendants = 0;
    int line = 0;
};

struct SourceFile {
    std::shared_ptr<const std::filesystem::path> path{};
    std::string text{};
    /// In the order of their start tags. Text that is not well formed still lists those that could be told.
    std::vector<Extent> elements{};
    /// The first thing that keeps the text from being well formed.
    std::optional<SceneError> error{};
};

/// The one kind of edit: `length` bytes at `offset` give way to `text`.
struct Splice {
    std::size_t file = 0;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text{};
    /// For the elements that start within `text`, in order; the rest get new ids. Undo restores ids this way.
    std::vector<ElementId> ids{};
};

/// Splices that do not overlap, ordered by file and offset, all measured in the text as it is before any of them.
using Change = std::vector<Splice>;

/// Text that is not well formed is held all the same, so that it can be mended; `resolve` reports it.
class Document {
public:
    /// Throws SceneError if the file cannot be read.
    static Document open(const std::filesystem::path& file);
    static Document from_text(std::string xml, std::filesystem::path file = "scene.xml");

    /// The scene's own file comes first.
    const std::vector<SourceFile>& files() const { return m_files; }
    /// The index of an included file, which is read on first use.
    std::size_t include(const std::filesystem::path& file, const Origin& asker);
    /// Gives a file another path, and touches no text.
    void rename(std::size_t file, std::filesystem::path path);

    bool contains(ElementId element) const;
    /// These five need an element that the document contains.
    std::size_t file_of(ElementId element) const;
    const Extent& extent(ElementId element) const;
    std::vector<ElementId> children(ElementId element) const;
    /// With all that it holds. Throws SceneError if that is not well formed.
    Element read(ElementId element) const;
    /// Without its children.
    Element read_start_tag(ElementId element) const;

    /// Takes one pass over each file that it touches, and returns the change that undoes it.
    /// An element keeps its id as long as its opening `<` stays.
    Change apply(const Change& change);

private:
    struct Place {
        std::uint32_t file = 0;
        std::uint32_t index = 0;
    };

    Document() = default;
    void add_file(std::string text, std::filesystem::path path);
    void apply(std::span<const Splice> splices, Change& undo);
    /// Gives new ids to the elements without one, and records where each is.
    void index(std::size_t file);

    std::vector<SourceFile> m_files;
    std::vector<Place> m_places{Place{}};  ///< By id; stale for an element that is gone.
};

}  // namespace lucida
