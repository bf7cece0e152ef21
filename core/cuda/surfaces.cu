#include "cuda/wave_state.h"
#include "trace/hit_surface.h"

namespace lucida {
namespace {

/// So that a row is fetched four words at a time.
template <class Row>
__device__ Row fetch(const Row& row) {
    return *static_cast<const Row*>(__builtin_assume_aligned(&row, 16));
}

template <bool Instanced>
void triangle_surfaces(const gpu::Stage& stage, int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Surface> out,
                       Lanes<uint32_t> pieces) {
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        const Hit hit = hits[i];
        const gpu::Shapes shapes = stage.shapes_of(Instanced ? hit.instance : 0);
        Surface surface;
        uint32_t piece = 0;
        if (hit.found()) {
            const Tree::Record record = fetch(shapes.records[hit.primitive]);
            const gpu::Member& member = shapes.members[record.member];
            if (hit.primitive < shapes.triangles) {
                const Ray ray = rays[i];
                TriangleHit triangle{fetch(member.vertices[record.corners[0]]),
                                     fetch(member.vertices[record.corners[1]]),
                                     fetch(member.vertices[record.corners[2]]), member.finish};
                if (Instanced && hit.instance != 0)
                    triangle = moved(stage.instances[hit.instance].pose.at(ray.time), triangle);
                surface = triangle_surface(triangle, ray, hit);
            } else {
                piece = member.entry_of(hit.primitive);
            }
        }
        out.set(i, surface);
        if (pieces.data != nullptr) pieces.set(i, piece);
    });
}

}  // namespace

void Wave::surfaces(int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Surface> out) {
    const Scope scope(*this);
    const gpu::Stage stage = state.upload.stage;
    const bool has_pieces = state.upload.most_pieces > 0;
    const auto pieces = has_pieces ? lanes<uint32_t>(count) : Lanes<uint32_t>{};
    if (state.upload.scene.world.instances.size() > 1) {
        triangle_surfaces<true>(stage, count, rays, hits, out, pieces);
    } else {
        triangle_surfaces<false>(stage, count, rays, hits, out, pieces);
    }
    if (!has_pieces) return;

    const auto queries = lanes<SurfaceQuery>(count);
    const auto points = lanes<SurfacePoint>(count);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (pieces[i] == 0) return;
        const Hit hit = hits[i];
        const gpu::Member& member = stage.member_of(hit.instance, hit.primitive);
        queries.set(i, piece_query(stage.map_of(hit.instance, member, rays[i].time), rays[i], hit));
    });
    state.upload.objects.call_pieces(&Primitive::surface, count, pieces, queries, points);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (pieces[i] == 0) return;
        const Hit hit = hits[i];
        const gpu::Member& member = stage.member_of(hit.instance, hit.primitive);
        out.set(i, piece_surface(stage.map_of(hit.instance, member, rays[i].time), member.finish, points[i], hit));
    });
}

}  // namespace lucida
