#include <lucida/integrator.h>

#include <stdexcept>

namespace lucida {

struct AovParameters {
    std::string_view aovs{};
    Ref<Integrator> integrator{};

    static void describe(Description<AovParameters>& about) {
        about.summary("Adds extra outputs, such as depth and normals, to the image of the integrator inside it.");
        about
            .value(&AovParameters::aovs, "aovs",
                   "Layers as name:type, with commas between; the types are those of --aov")
            .required();
        about.nested(&AovParameters::integrator, "integrator", "Renders the colour, which is black without one")
            .any_name();
    }
};

/// Core takes the outputs from the camera rays, so this only names them.
class AovIntegrator final : public Integrator {
public:
    explicit AovIntegrator(Setup& setup) {
        const auto parameters = configured<AovParameters>(setup, texture_slots);
        inner = parameters.integrator;
        media = Media::ignored;
        try {
            layers = parse_layers(parameters.aovs);
        } catch (const std::invalid_argument& error) {
            setup.fail("aovs", error.what());
        }
    }

    void render(Wave& wave) const override {
        const auto ids = wave.lanes<SampleId>(Wave::good_size);
        const auto rays = wave.lanes<Ray>(Wave::good_size);
        const auto hits = wave.lanes<Hit>(Wave::good_size);
        const auto empty = wave.lanes<Flag>(Wave::good_size);
        while (const int count = wave.start(Wave::good_size, ids, rays, hits)) {
            for_each(count, [=] LUCIDA_GPU(Lane i) { empty.set(i, !hits[i].found()); });
            wave.uncover(count, ids, empty);
        }
    }
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::AovIntegrator, lucida::AovParameters, "aov")
