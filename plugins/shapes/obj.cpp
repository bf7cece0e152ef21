#include "mesh_file.h"

namespace lucida {

struct Obj : MeshFile {
    Obj() { flip_tex_coords = true; }

    static void describe(Description<Obj>& about) {
        about.summary("All the faces of a Wavefront OBJ file, as one mesh with one material.");
        MeshFile::describe(about);
    }

    Mesh mesh(Setup& setup) const { return load(setup, read_obj); }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Obj, "obj")
