/// Assimp drops an OBJ vertex that has a number such as ".5", and a line that begins with a byte order mark. So it is
/// given a mended text.
#pragma once

#include <assimp/DefaultIOSystem.h>

#include <filesystem>

namespace lucida {

class ObjFiles final : public Assimp::DefaultIOSystem {
public:
    explicit ObjFiles(const std::filesystem::path& model);

    Assimp::IOStream* Open(const char* file, const char* mode) override;

private:
    std::filesystem::path path;
    std::string text;
};

}  // namespace lucida
