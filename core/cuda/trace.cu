#include "cuda/search.h"
#include "cuda/wave_state.h"
#include "steps/steps.h"

namespace lucida {
namespace gpu {
namespace {

constexpr int warp_size = 32;
constexpr int search_threads = 128;
/// A warp takes new rays once this many of its threads are idle.
constexpr int idle_threads_to_refill = 8;
/// It tests leaves again, before any more nodes, while this many have some.
constexpr int threads_to_stay_at_leaves = 12;

/// Each warp works through a run of rays.
template <class Seeker>
__global__ void __launch_bounds__(search_threads, Seeker::resident_blocks)
    search_rays(const __grid_constant__ Searches all, int run, Counters* counters) {
    const int thread = static_cast<int>(blockIdx.x * search_threads + threadIdx.x);
    const uint32_t earlier_threads = (1U << thread % warp_size) - 1;
    int next = thread / warp_size * run;
    const int end = min(next + run, all.count);
    Siblings stack[Seeker::stack_size];
    Seeker search;
    bool busy = false;
    int begun = 0;
    for (;;) {
        uint32_t idle = __ballot_sync(~0U, !busy);
        while (next < end && __popc(idle) >= idle_threads_to_refill) {
            const int ray = next + __popc(idle & earlier_threads);
            if (!busy && ray < end) busy = search.begin(all, ray);
            next += __popc(idle);
            begun += __popc(idle & __ballot_sync(~0U, busy));
            idle = __ballot_sync(~0U, !busy);
        }
        if (idle == ~0U) break;
        if (busy && !search.at_leaf()) search.visit_node(stack);
        do {
            __syncwarp();
            if (busy && search.at_leaf()) search.visit_leaf(all);
        } while (__popc(__ballot_sync(~0U, busy && search.at_leaf())) >= threads_to_stay_at_leaves);
        if (busy && !search.go_on(all, stack)) {
            search.finish(all);
            busy = false;
        }
    }
    if (counters != nullptr && earlier_threads == 0)
        atomicAdd(&counters->shadow_rays, static_cast<unsigned long long>(begun));
}

template <bool Instanced, bool WithPieces>
void launch_searches(WaveState& state, const Searches& all) {
    // Long runs keep a warp full, and many runs keep the GPU full.
    const int run = warp_size * clamp(all.count / (Wave::good_size / 32), 1, 16);
    const int blocks = (all.count - 1) / (run * (search_threads / warp_size)) + 1;
    if (all.light.data == nullptr) {
        launch(search_rays<Search<Query::nearest, Instanced, WithPieces>>, blocks, search_threads, all, run, nullptr);
    } else {
        launch(search_rays<Search<Query::any, Instanced, WithPieces>>, blocks, search_threads, all, run,
               all.resumes ? nullptr : state.counters);
    }
}

template <bool WithPieces>
void launch_searches(WaveState& state, const Searches& all) {
    if (all.stage.top.nodes != nullptr) return launch_searches<true, WithPieces>(state, all);
    launch_searches<false, WithPieces>(state, all);
}

__device__ Hit best_so_far(const Searches& all, Lane i) {
    return all.hits[i].found() ? all.hits[i] : first_guess(all.rays[i], true);
}

/// What is left of a lane's ray, in an instance's space.
__device__ Segment segment_in(const Searches& all, Lane i, uint32_t instance) {
    const Ray ray = all.rays[i];
    const Segment segment{ray.origin, 0, ray.direction, just_beyond(best_so_far(all, i).t)};
    return instance == 0 ? segment : Unmap(all.stage.instances[instance].pose.at(ray.time))(segment);
}

/// Has the plugins test the listed pieces, and keeps the nearest hit.
void test_pieces(WaveState& state, const Searches& all) {
    Wave wave(state);
    const Wave::Scope scope(wave);
    const int most = static_cast<int>(std::min<std::size_t>(pieces_at_once, state.upload.most_pieces));
    const int tests = all.place_of(0, most);
    const auto entries = wave.lanes<uint32_t>(tests);
    const auto segments = wave.lanes<Segment>(tests);
    const auto found = wave.lanes<Intersection>(tests);
    for_each(all.count, [=] LUCIDA_GPU(Lane i) {
        const int listed = i.index() < all.count ? all.listed[i] : 0;
        for (int k = 0; k < most; ++k) {
            const int place = all.place_of(i.index(), k);
            uint32_t entry = 0;
            if (k < listed) {
                const Hit piece = all.pieces[place];
                const Member& member = all.stage.member_of(piece.instance, piece.primitive);
                segments.set(place, member.to_local(segment_in(all, i, piece.instance)));
                if (member.first_entry != 0) entry = member.entry_of(piece.primitive);
            }
            entries.set(place, entry);
        }
    });
    state.upload.objects.call_pieces(&Primitive::intersect, tests, entries, segments, found);
    for_each_exactly(all.count, [=] LUCIDA_GPU(Lane i) {
        const int listed = all.listed[i];
        bool unfinished = false;
        if (listed > 0) {
            Hit best = best_so_far(all, i);
            for (int k = 0; k < listed; ++k) {
                const int place = all.place_of(i.index(), k);
                const Hit hit{found[place].t, all.pieces[place].primitive, all.pieces[place].instance,
                              found[place].part};
                if (entries[place] != 0 && precedes(hit, best)) best = hit;
            }
            if (best.found()) all.hits.set(i, best);
            const bool is_blocked = all.light.data != nullptr && best.found();
            unfinished = !is_blocked && all.backlog.data != nullptr && all.backlog[i].resume_at <= best.t * box_slack;
        }
        if (all.unfinished.data != nullptr) all.unfinished.set(i, unfinished);
    });
}

}  // namespace

void trace(WaveState& state, int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Color> light) {
    if (count <= 0) return;
    Searches all{state.upload.stage, count, rays, hits, light};
    if (state.upload.most_pieces == 0) return launch_searches<false>(state, all);

    Wave wave(state);
    const Wave::Scope scope(wave);
    all.listed = wave.lanes<int>(count);
    all.pieces = wave.lanes<Hit>(all.place_of(0, pieces_at_once));
    const bool may_overflow = state.upload.most_pieces > pieces_at_once;
    if (may_overflow) {
        all.backlog = wave.lanes<Backlog>(count);
        all.unfinished = wave.lanes<Flag>(count);
    }
    do {
        launch_searches<true>(state, all);
        test_pieces(state, all);
        all.resumes = true;
    } while (may_overflow && Wave::compact(count, all.unfinished, {}) > 0);
}

}  // namespace gpu

void Wave::shadow(int count, Lanes<Ray> rays, Lanes<Color> light, Clear clear, Coherence /*coherence*/) {
    const bool may_pass = state.upload.scene.may_pass(clear);
    if (!may_pass && state.upload.most_pieces == 0) return gpu::trace(state, count, rays, {}, light);
    const Scope scope(*this);
    const auto hits = lanes<Hit>(count);
    gpu::trace(state, count, rays, hits, light);
    if (!may_pass) {
        return for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
            if (hits[i].found()) light.set(i, 0);
        });
    }
    const auto filtered = lanes<Ray>(count);
    const auto homes = lanes<int>(count);
    const auto marks = lanes<Flag>(count);
    for_each_exactly(count, [=, stage = state.upload.stage] LUCIDA_GPU(Lane i) {
        const Hit hit = hits[i];
        const bool blocked = hit.found() && stage.member_of(hit.instance, hit.primitive).blocks_light;
        marks.set(i, hit.found() && !blocked);
        if (blocked) light.set(i, 0);
        if (blocked || !hit.found()) return;
        filtered.set(i, rays[i]);
        homes.set(i, i.index());
    });
    filter_light(*this, compact(count, marks, {filtered, homes}), filtered, homes, light, clear);
}

}  // namespace lucida
