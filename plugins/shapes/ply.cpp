#include "mesh_file.h"

namespace lucida {

struct Ply : MeshFile {
    static void describe(Description<Ply>& about) {
        about.summary("A mesh from a PLY file, text or binary, with its colours and other attributes.");
        MeshFile::describe(about);
    }

    Mesh mesh(Setup& setup) const { return load(setup, read_ply); }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Ply, "ply")
