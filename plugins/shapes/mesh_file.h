/// What the shapes that read a file share.
#pragma once

#include "formats/formats.h"

#include <lucida/primitive.h>

#include <filesystem>
#include <fstream>
#include <memory>

namespace lucida {

/// Gives `read` the file that the parameter `filename` names, as a stream or as all its bytes, whichever it takes.
/// Errors get the file's name before them.
template <class Content, class Read>
Content read_file(const Setup& setup, std::string_view filename, Read read) {
    const std::filesystem::path path(filename);
    Content content;
    try {
        const std::size_t size = std::filesystem::file_size(path);
        std::ifstream stream(path, std::ios::binary);
        if (!stream) throw FormatError(std::generic_category().message(errno));
        if constexpr (std::is_invocable_v<Read, std::istream&>) {
            content = read(stream);
        } else {
            const auto bytes = std::make_unique_for_overwrite<char[]>(size);
            stream.read(bytes.get(), static_cast<std::streamsize>(size));
            content = read(std::string_view(bytes.get(), stream.gcount()));
        }
    } catch (const FormatError& error) {
        const std::string line = error.line > 0 ? ":" + std::to_string(error.line) : "";
        setup.fail("filename", path.string() + line + ": " + error.what());
    }
    return content;
}

struct MeshFile {
    std::string_view filename;
    Flag face_normals;
    Flag flip_tex_coords;

    template <class T>
    static void describe(Description<T>& about) {
        about.path(&T::filename, "filename", "The file to read");
        about.value(&T::face_normals, "face_normals", "Shade each face flat, in place of smoothly");
        about.value(&T::flip_tex_coords, "flip_tex_coords", "Turn textures upside down: v becomes 1 - v");
    }

    template <class Read>
    Mesh load(const Setup& setup, Read read) const {
        Mesh mesh = read_file<Mesh>(setup, filename, read);
        const auto refuse = [&](const char* cause) { setup.fail("filename", std::string(filename) + cause); };
        if (mesh.triangles.empty()) refuse(": the file holds no faces");
        mesh.flat = face_normals;
        for (Vertex& vertex : mesh.vertices) {
            if (!is_finite(vertex.position)) refuse(": a vertex's position is not a finite number");
            if (flip_tex_coords) vertex.uv.y = 1 - vertex.uv.y;
        }
        return mesh;
    }
};

}  // namespace lucida
