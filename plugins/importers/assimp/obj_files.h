/// Assimp drops an OBJ vertex that has a number such as ".5", so it is given the file with their zeros.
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
