/// Readers of geometry files. Each takes a file's bytes and throws FormatError. Meshes still need `finish`.
#pragma once

#include <lucida/mesh.h>

#include <iosfwd>
#include <stdexcept>
#include <string_view>

namespace lucida {

class FormatError : public std::runtime_error {
public:
    explicit FormatError(const std::string& cause, std::size_t at_line = 0)
        : std::runtime_error(cause), line(at_line) {}

    std::size_t line;  ///< Zero in binary data.
};

struct ControlPoint {
    Vec3 position;
    float radius = 0;
};
using Strand = std::vector<ControlPoint>;

Mesh read_obj(std::string_view bytes);
Mesh read_ply(std::string_view bytes);
/// Mitsuba's compressed format, which holds several meshes. Reads only the one that is wanted.
Mesh read_serialized(std::istream& file, uint32_t index);
/// Lines of `x y z radius`, with an empty line after each strand.
std::vector<Strand> read_strands(std::string_view bytes, std::size_t fewest_points);

}  // namespace lucida
