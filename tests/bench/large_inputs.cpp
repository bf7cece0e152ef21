/// Writes large scenes, and measures the time and memory in which `lucida` gets to the end of a tiny render of each.
///
///     large_inputs [triangles|instances COUNT]
#include <lucida/math/vector.h>
#include <lucida/scene/import.h>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace {

namespace fs = std::filesystem;

template <class T>
void put(std::ostream& file, const T& value) {
    file.write(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Hills without normals, as a scanner saves them.
void write_hills(const fs::path& path, long triangles) {
    const auto cells = static_cast<uint32_t>(std::ceil(std::sqrt(static_cast<double>(triangles) / 2)));
    const uint32_t side = cells + 1;
    std::ofstream file(path, std::ios::binary);
    file << "ply\nformat binary_little_endian 1.0\nelement vertex " << side * side
         << "\nproperty float x\nproperty float y\nproperty float z\nelement face " << 2 * cells * cells
         << "\nproperty list uchar uint vertex_indices\nend_header\n";
    const auto along = [&](uint32_t step) { return static_cast<float>(step) / static_cast<float>(cells); };
    for (uint32_t i = 0; i < side * side; ++i) {
        const float x = along(i / side);
        const float z = along(i % side);
        put(file, lucida::Vec3{x, std::sin(40 * x) * std::sin(30 * z) / 30, z});
    }
    for (uint32_t i = 0; i < cells * cells; ++i) {
        const uint32_t corner = i + i / cells;
        put(file.put(3), std::array{corner, corner + 1, corner + side});
        put(file.put(3), std::array{corner + 1, corner + side + 1, corner + side});
    }
}

fs::path write_scene(const fs::path& folder, bool instanced, long count) {
    write_hills(folder / "hills.ply", instanced ? 1000 : count);
    constexpr const char* hills = R"(<shape type="ply"><string name="filename" value="hills.ply"/></shape>)";
    std::ofstream file(folder / "scene.xml");
    file << R"(<scene version="3.0.0"><emitter type="constant"/>)" << '\n';
    file << (instanced ? R"(<shape type="shapegroup" id="tile">)" : "") << hills << (instanced ? "</shape>\n" : "\n");
    const long side = std::lround(std::sqrt(count));
    for (long i = 0; instanced && i < count; ++i) {
        file << R"(<shape type="instance"><ref id="tile"/><transform name="to_world"><rotate y="1" angle=")"
             << i * 37 % 360 << R"("/><translate x=")" << i % side << R"(" z=")" << i / side
             << "\"/></transform></shape>\n";
    }
    file << "</scene>\n";
    return folder / "scene.xml";
}

bool measure(const std::string& what, long count) {
    const lucida::TemporaryFolder folder;
    std::vector<std::string> words{LUCIDA_PROGRAM,
                                   "render",
                                   write_scene(folder.path(), what == "instances", count),
                                   "--size=16x16",
                                   "--spp=1",
                                   "--progress=none",
                                   "-o",
                                   folder.path() / "image.exr"};
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0 || status != 0) {
        return false;
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%10ld %s: %6.2f s, %5ld MB\n", count, what.c_str(), time.count(), usage.ru_maxrss * 1024 / 1'000'000);
    return true;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count == 3) return measure(arguments[1], std::stol(arguments[2])) ? 0 : 1;
    const bool finished = measure("triangles", 1'000'000) && measure("triangles", 10'000'000) &&
                          measure("instances", 100'000) && measure("instances", 1'000'000);
    return finished ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
