/// Watches a wave's services, and builds the tree of one sample's rays for the inspector.
#pragma once

#include <lucida/render/inspection.h>

#include "render/wave_state.h"

namespace lucida {

Pick pick_of(const World& world, const Hit& hit, const Surface& surface);

class Recorder {
public:
    explicit Recorder(WaveState& state) : wave(state) {}

    void traced(int count, Lanes<Ray> rays, Lanes<Hit> hits);
    void shadowed(int count, Lanes<Ray> rays, Lanes<Color> light, Lanes<Color> shares);
    /// These two say which ray each lane now stands for.
    void met(int count, Lanes<Ray> rays);
    void shaded(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces);
    void added(int count, Lanes<Color> light, Term term);

    std::vector<InspectedRay> records;

private:
    InspectedRay& add(const Ray& ray, bool is_shadow);
    template <class Test>
    void match_lanes(int count, const Test& is_lanes_ray);

    WaveState& wave;
    std::vector<int> record_of_lane;
};

}  // namespace lucida
