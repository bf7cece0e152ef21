#include "mesh_file.h"

namespace lucida {

struct Serialized : MeshFile {
    int shape_index = 0;

    static void describe(Description<Serialized>& about) {
        about.summary("One mesh from a file in Mitsuba's compressed format.");
        MeshFile::describe(about);
        about.value(&Serialized::shape_index, "shape_index", "Which of the file's meshes, from 0").at_least(0);
    }

    Mesh mesh(Setup& setup) const {
        return load(setup, [&](std::istream& file) { return read_serialized(file, shape_index); });
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Serialized, "serialized")
