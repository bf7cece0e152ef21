/// Builds and renders scenes that a test writes inline.
#pragma once

#include <lucida/mesh.h>
#include <lucida/render/render.h>
#include <lucida/scene/document.h>
#include <lucida/scene/resolve.h>

#include <QTemporaryDir>

#include <cmath>
#include <fstream>
#include <sstream>

namespace lucida::test {

template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream stream;
    stream.precision(9);
    const auto put = [&]<class T>(const T& part) {
        if constexpr (std::is_same_v<T, Vec3>) {
            stream << part.x << ' ' << part.y << ' ' << part.z;
        } else {
            stream << part;
        }
    };
    (put(parts), ...);
    return stream.str();
}

/// A pinhole camera with a box filter.
inline std::string camera(Vec3 eye, Vec3 target, float fov, int side, std::string_view extra = "") {
    return text("<sensor type='perspective'><float name='fov' value='", fov,
                "'/><transform name='to_world'><lookat origin='", eye, "' target='", target,
                "' up='0 1 0'/></transform><film type='hdrfilm'><integer name='width' value='", side,
                "'/><integer name='height' value='", side, "'/><rfilter type='box'/></film>", extra, "</sensor>");
}

/// A closed unit sphere of `rings` by `2 rings` facets, without normals.
inline Mesh globe(int rings) {
    Mesh mesh;
    const int around = 2 * rings;
    for (int i = 0; i < (rings - 1) * around; ++i) {
        const int ring = i / around + 1;
        const SinCos tilt = sincos(pi * static_cast<float>(ring) / static_cast<float>(rings));
        const SinCos turn = sincos(2 * pi * static_cast<float>(i % around) / static_cast<float>(around));
        mesh.vertices.push_back({{tilt.sin * turn.cos, tilt.sin * turn.sin, tilt.cos}});
    }
    mesh.vertices.insert(mesh.vertices.end(), {{{0, 0, 1}}, {{0, 0, -1}}});
    const auto at = [&](int ring, int step) {
        const int pole = (rings - 1) * around;
        return static_cast<uint32_t>(ring == 0 ? pole : ring == rings ? pole + 1 : (ring - 1) * around + step % around);
    };
    for (int i = 0; i < rings * around; ++i) {
        const int ring = i / around;
        if (ring < rings - 1) mesh.triangles.push_back({at(ring, i), at(ring + 1, i), at(ring + 1, i + 1)});
        if (ring > 0) mesh.triangles.push_back({at(ring, i), at(ring + 1, i + 1), at(ring, i + 1)});
    }
    return mesh;
}

inline float mean_of(const Image& image) {
    double sum = 0;
    for (int i = 0; i < image.width * image.height; ++i) sum += mean(image.color(i % image.width, i / image.width));
    return static_cast<float>(sum / (image.width * image.height));
}

inline float largest_difference(const Image& a, const Image& b) {
    float largest = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) largest = max(largest, abs(a.pixels[i] - b.pixels.at(i)));
    return largest;
}

class Stage {
public:
    std::shared_ptr<const Scene> build(const std::string& objects, Rebuild rebuild = Rebuild::whole) {
        Document document = Document::from_text("<scene version='3.0.0'>" + objects + "</scene>", path("scene.xml"));
        return builder.build(resolve(document), rebuild);
    }

    static Image render(const std::shared_ptr<const Scene>& scene, const RenderOptions& options) {
        Render render(scene, options);
        render.run();
        return render.image();
    }
    Image render(const std::string& objects, int samples) { return render(build(objects), {.samples = samples}); }

    /// Saves the mesh, and gives the shape that loads it.
    std::string shape(const Mesh& mesh, std::string_view extra = "") {
        const std::string name = text("mesh", ++files, ".obj");
        std::ofstream file(path(name));
        for (const Vertex& vertex : mesh.vertices) file << text("v ", vertex.position, '\n');
        for (const Triangle& t : mesh.triangles) file << text("f ", t[0] + 1, ' ', t[1] + 1, ' ', t[2] + 1, '\n');
        return text("<shape type='obj'><string name='filename' value='", name, "'/>", extra, "</shape>");
    }

    std::filesystem::path path(const std::string& name) const { return folder.path().toStdString() + '/' + name; }

private:
    QTemporaryDir folder;
    Registry registry;
    SceneBuilder builder{registry};
    int files = 0;
};

inline std::string instanced(const std::string& shapes, const std::string& steps = "") {
    return text("<shape type='shapegroup' id='group'>", shapes, "</shape><shape type='instance'><ref id='group'/>",
                "<transform name='to_world'>", steps, "</transform></shape>");
}

}  // namespace lucida::test

#define VERIFY_NEAR(found, expected, tolerance) \
    QVERIFY2(std::abs((found) - (expected)) <= (tolerance), lucida::test::text(found, " is not ", expected).c_str())
