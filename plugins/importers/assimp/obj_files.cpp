#include "obj_files.h"

#include <assimp/MemoryIOWrapper.h>

#include <fstream>

namespace lucida {

ObjFiles::ObjFiles(const std::filesystem::path& model) : path(model) {
    std::ifstream file(model, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot read it");
    if (file.peek() >= 0xFE) throw std::runtime_error("the file is UTF-16; save it as UTF-8");
    for (std::string line; std::getline(file, line);) {
        if (text.empty() && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
        const std::size_t start = line.find_first_not_of(" \t");
        const bool is_vertex = start != std::string::npos && line[start] == 'v';
        for (std::size_t i = start + 1; is_vertex && i < line.size(); ++i) {
            if (line[i] == '.' && (line[i - 1] == ' ' || line[i - 1] == '\t')) line.insert(i, 1, '0');
        }
        text.append(line).push_back('\n');
    }
}

Assimp::IOStream* ObjFiles::Open(const char* file, const char* mode) {
    if (path != file) return DefaultIOSystem::Open(file, mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(text.data()), text.size());
}

}  // namespace lucida
