#include "polygon.h"
#include "scanner.h"

#include <optional>

namespace lucida {
namespace {

constexpr uint32_t none = ~uint32_t{0};

struct Corner {
    uint32_t position = none;
    uint32_t uv = none;
    uint32_t normal = none;

    friend bool operator==(const Corner&, const Corner&) = default;
};

/// One of the file's three numbered lists. A face may name an entry that comes later, so the check waits for the end.
template <class T>
struct List {
    const char* name = "";
    std::vector<T> entries{};
    std::int64_t highest = 0;
    std::optional<Scanner> highest_at{};

    /// `none` for index 0, which some programs write for what is left out.
    uint32_t read_index(Scanner& text) {
        const std::int64_t written = text.integer();
        const auto size = static_cast<std::int64_t>(entries.size());
        if (written < -size) refuse(text, written);
        if (written > highest) {
            highest = written;
            highest_at = text;
        }
        return static_cast<uint32_t>(written < 0 ? size + written : written - 1);
    }

    void check() const {
        if (highest_at && highest > static_cast<std::int64_t>(entries.size())) refuse(*highest_at, highest);
    }

    [[noreturn]] void refuse(const Scanner& text, std::int64_t index) const {
        text.fail(std::string(name) + " index " + std::to_string(index) + " is out of range: the file has " +
                  std::to_string(entries.size()) + ", counted from 1");
    }

    T operator[](uint32_t index) const { return index < entries.size() ? entries[index] : T{}; }
};

class ObjReader {
public:
    explicit ObjReader(std::string_view bytes) : text(bytes) {
        for (; !text.done(); text.next_line()) {
            const std::string_view keyword = text.keyword();
            if (keyword == "v") read_position();
            if (keyword == "vn") normals.entries.push_back(text.point());
            if (keyword == "vt") uvs.entries.push_back({text.real(), text.more() ? text.real() : 0});
            if (keyword == "f") read_face();
        }
        positions.check();
        // Programs that strip normals or uvs often leave their indices in the faces.
        if (!uvs.entries.empty()) uvs.check();
        if (!normals.entries.empty()) normals.check();
    }

    Mesh build() {
        mesh.has_uvs = uses_uvs && !uvs.entries.empty();
        mesh.vertices.reserve(positions.entries.size());
        mesh.triangles.reserve(face_ends.size());
        latest.assign(positions.entries.size(), none);
        std::vector<uint32_t> polygon;
        std::size_t next = 0;
        for (const std::size_t end : face_ends) {
            for (polygon.clear(); next < end; ++next) polygon.push_back(vertex_for(corners[next]));
            add_polygon(mesh, polygon);
        }
        if (!colors.empty()) {
            colors.resize(positions.entries.size(), 1);
            MeshAttribute& attribute = mesh.attributes.emplace_back(MeshAttribute{.name = "vertex_color"});
            for (const Use& use : uses) attribute.values.push_back(colors[use.corner.position]);
        }
        return std::move(mesh);
    }

private:
    /// A vertex of the mesh, chained to the one before it at the same position.
    struct Use {
        Corner corner;
        uint32_t earlier = none;
    };

    void read_position() {
        positions.entries.push_back(text.point());
        if (!is_finite(positions.entries.back())) text.fail("the position is not a finite number");
        // One more number is a weight, which only curves use; three are a colour.
        std::array<float, 3> extra{};
        std::size_t count = 0;
        while (count < extra.size() && text.more()) extra[count++] = text.real();
        if (count < extra.size()) return;
        colors.resize(positions.entries.size(), 1);
        colors.back() = {extra[0], extra[1], extra[2]};
    }

    void read_face() {
        while (text.more()) {
            Corner corner{.position = positions.read_index(text)};
            if (corner.position == none) positions.refuse(text, 0);
            if (text.take('/') && !text.at_word_end() && !text.rest().starts_with('/'))
                corner.uv = uvs.read_index(text);
            if (text.take('/') && !text.at_word_end()) corner.normal = normals.read_index(text);
            if (!text.at_word_end()) text.fail("a face's corner must read v, v/vt, v//vn or v/vt/vn");
            uses_uvs |= corner.uv != none;
            corners.push_back(corner);
        }
        face_ends.push_back(corners.size());
    }

    uint32_t vertex_for(Corner corner) {
        if (uvs.entries.empty()) corner.uv = none;
        if (normals.entries.empty()) corner.normal = none;
        // A cone's tip has a normal for each face; a second copy of a vertex costs less than searching them all.
        constexpr int longest_search = 32;
        uint32_t index = latest[corner.position];
        for (int step = 0; step < longest_search && index != none; ++step, index = uses[index].earlier) {
            if (uses[index].corner == corner) return index;
        }
        uses.push_back({corner, latest[corner.position]});
        mesh.vertices.push_back({positions[corner.position], normals[corner.normal], uvs[corner.uv]});
        return latest[corner.position] = static_cast<uint32_t>(uses.size() - 1);
    }

    Scanner text;
    List<Vec3> positions{"vertex"};
    List<Vec2> uvs{"texture coordinate"};
    List<Vec3> normals{"normal"};
    std::vector<Color> colors;
    std::vector<Corner> corners;
    std::vector<std::size_t> face_ends;
    bool uses_uvs = false;

    Mesh mesh;
    std::vector<Use> uses;
    std::vector<uint32_t> latest;  ///< For each position, the last vertex made there.
};

}  // namespace

Mesh read_obj(std::string_view bytes) { return ObjReader(bytes).build(); }

}  // namespace lucida
