#include "cuda/fold.h"

#include "render/sample_steps.h"

namespace lucida::gpu {
namespace {

struct TilePlace {
    Region square;
    Region region;
    int first_pixel = 0;

    /// Of a pixel given from the square's corner; negative if it takes no samples.
    __device__ int pixel_at(int column, int row) const {
        const int x = square.x + column - region.x;
        const int y = square.y + row - region.y;
        return x >= 0 && y >= 0 && x < region.width && y < region.height ? first_pixel + y * region.width + x : -1;
    }
};

struct Records {
    const TilePlace* tiles = nullptr;
    int count = 0;
    float* floats = nullptr;
    std::ptrdiff_t length = 0;  ///< Of one.
    int tile_size = 0;
    int apron = 0;
};

/// Samples that are not finite lose their weight.
const Rgba* settle_light(WaveState& state) {
    Rgba* const light = state.scratch.array<Rgba>(state.samples.slots);
    for_each_exactly(state.samples.slots, [light, all = state.samples, counters = state.counters] LUCIDA_GPU(Lane i) {
        const double* const sum = all.light + std::size_t{3} * i.index();
        const Color color{static_cast<float>(sum[0]), static_cast<float>(sum[1]), static_cast<float>(sum[2])};
        light[i.index()] = is_finite(color) ? Rgba{color, 1} : Rgba{0, 0};
        if (is_finite(color)) return;
        atomicAdd(&counters->non_finite_samples, 1ULL);
        if (all.coverage != nullptr) all.coverage[i.index()] = {0, 0};
    });
    return light;
}

/// In two steps without atomics, so that the order of the sums is fixed: what each pixel gives to each neighbour, and
/// then what each receives.
void spread(WaveState& state, FilterTable filter, const Records& records, SampleRange block, const Rgba* values,
            std::ptrdiff_t plane) {
    const Wave::Scope scope(state);
    const Samples all = state.samples;
    const int taps = 2 * records.apron + 1;
    const int gifts = all.slots / all.per_pixel * taps * taps;
    auto* const given = state.scratch.array<float4>(gifts);
    for_each_exactly(gifts, [=] LUCIDA_GPU(Lane i) {
        const int tap = i.index() % (taps * taps);
        const int row = tap / taps;
        const Vec2 center{static_cast<float>(tap % taps - records.apron) + 0.5F,
                          static_cast<float>(row - records.apron) + 0.5F};
        const int first = i.index() / (taps * taps) * all.per_pixel - all.first_index;
        float4 sum{};
        for (int slot = first + block.first; slot < first + block.end; ++slot) {
            const float2 jitter = reinterpret_cast<const float2*>(all.jitter)[slot];
            const float4 value = reinterpret_cast<const float4*>(values)[slot];
            const float weight = filter(center.x - jitter.x) * filter(center.y - jitter.y);
            sum = {sum.x + value.x * weight, sum.y + value.y * weight, sum.z + value.z * weight,
                   sum.w + value.w * weight};
        }
        given[i.index()] = sum;
    });
    const int span = records.tile_size + 2 * records.apron;
    for_each_exactly(records.count * span * span, [=] LUCIDA_GPU(Lane i) {
        const int tile = i.index() / (span * span);
        const int place = i.index() % (span * span);
        auto& target = reinterpret_cast<Rgba*>(records.floats + tile * records.length + plane)[place];
        Rgba sum{0, 0};
        for (int tap = 0; tap < taps * taps; ++tap) {
            const int pixel = records.tiles[tile].pixel_at(place % span - tap % taps, place / span - tap / taps);
            if (pixel < 0) continue;
            const float4 gift = given[pixel * taps * taps + tap];
            sum = {sum.color + Color(gift.x, gift.y, gift.z), sum.alpha + gift.w};
        }
        target = {target.color + sum.color, target.alpha + sum.alpha};
    });
}

void add_moments(const Samples& all, const Records& records, SampleRange block, const Rgba* light,
                 std::ptrdiff_t moments) {
    const int area = records.tile_size * records.tile_size;
    for_each_exactly(records.count * area, [=] LUCIDA_GPU(Lane i) {
        const int tile = i.index() / area;
        const int place = i.index() % area;
        const int pixel = records.tiles[tile].pixel_at(place % records.tile_size, place / records.tile_size);
        if (pixel < 0) return;
        take_moments(light + pixel * all.per_pixel + block.first - all.first_index, block.end - block.first,
                     block.first,
                     reinterpret_cast<Color*>(records.floats + tile * records.length + moments) + 2 * place);
    });
}

}  // namespace

void fold(WaveState& state, FilterTable filter, const Accumulation& sums, const TileBatch& batch) {
    std::vector<TilePlace> places;
    for (int pixels = 0; const Tile* tile : batch.tiles) {
        places.push_back({tile->square, tile->region, pixels});
        pixels += tile->pixels();
    }
    const Tile& any = *batch.tiles.front();
    const auto offset_of = [&](const void* part) { return static_cast<const float*>(part) - sums.record(any).data(); };
    const Records records{state.scratch.upload<TilePlace>(places),
                          static_cast<int>(places.size()),
                          state.scratch.upload<float>(batch.records),
                          std::ssize(sums.record(any)),
                          sums.layout.tile_size,
                          sums.layout.apron};

    std::vector<const Rgba*> planes{settle_light(state)};
    if (state.samples.coverage != nullptr) planes.push_back(state.samples.coverage);
    const std::size_t lasting_planes = planes.size();
    for (const auto& layer : state.layers) planes.push_back(layer.second);
    for (SampleRange block = batch.samples.block_at(batch.samples.first); block.first < block.end;
         block = batch.samples.block_at(block.end)) {
        if (block.first >= samples_for_layers) planes.resize(lasting_planes);
        for (int plane = 0; const Rgba* values : planes)
            spread(state, filter, records, block, values, offset_of(sums.plane(any, plane++)));
        if (sums.layout.has_moments)
            add_moments(state.samples, records, block, planes.front(), offset_of(sums.moments(any)));
    }
    copy(batch.records.data(), records.floats, batch.records.size_bytes());
}

}  // namespace lucida::gpu
