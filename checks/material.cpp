#include <lucida/material.h>

#include <optional>

#include "chi_square.h"

namespace lucida::checks {
namespace {

/// From the front and from behind; none lies in a plane of the frame.
const std::array<Vec3, 5> views{normalize({0.15F, 0.1F, 1}), normalize({0.8F, -0.6F, 0.9F}),
                                normalize({-0.5F, 0.9F, 0.25F}), normalize({0.3F, 0.2F, -1}),
                                normalize({-0.9F, -0.4F, -0.5F})};

bool goes_on(const Bounce& bounce) { return bounce.lobe != Lobe::none && bounce.pdf > 0; }
bool is_smooth(const Bounce& bounce) { return goes_on(bounce) && has(bounce.lobe, Lobe::smooth); }

/// Along the normal and in the surface too.
Vec3 any_direction(Dice& dice) {
    const Vec3 w = uniform_sphere(dice.edgy_pair());
    return dice.next() < 0.1F ? Vec3{w.y, w.z, w.x} : w;
}

/// A mean of colours, and how far chance may have moved it.
class Mean {
public:
    void add(Color value) {
        sum += value;
        squares += square(max_component(value));
        ++count;
    }
    Color value() const { return sum / count; }
    float slack() const { return 0.01F + 5 * safe_sqrt((squares / count - square(max_component(value()))) / count); }

private:
    Color sum;
    float squares = 0;
    float count = 0;
};

/// What a material does with many samples from one direction.
struct View {
    Vec3 wo{};
    std::vector<Bounce> bounces{};
    std::vector<Bounce> smooth{};  ///< The first few thousand of the bounces that `evaluate` speaks of.
};

class MaterialChecks {
public:
    explicit MaterialChecks(const Material& subject)
        : material(subject), evaluate(subject, &Material::evaluate), sample(subject, &Material::sample) {}

    void run(Trial& trial) {
        trial.check("finite results", [&] { finite(), time(trial); });
        for (const Vec3 wo : views) {
            View view{wo, sample(several(trial.extreme ? 4000 : 40'000, [&](int) {
                          return BounceQuery{wo, {dice.pair(), dice.next(), dice.next()}};
                      }))};
            if (material.is_physical) trial.check("energy", [&] { energy(view); });
            if (trial.extreme) continue;

            for (const Bounce& bounce : view.bounces) {
                if (is_smooth(bounce) && view.smooth.size() < 4000) view.smooth.push_back(bounce);
            }
            trial.check("lobes", [&] { lobes(view); });
            trial.check("sample against pdf", [&] { distribution(view); });
            trial.check("sample against evaluate", [&] { weights(view); });
            if (material.is_physical) trial.check("reciprocity", [&] { reciprocity(view); });
            if (material.has_specular_rays) trial.check("specular rays", [&] { specular_rays(view); });
        }
    }

private:
    void finite() {
        const auto pairs = several(8192, [&](int) { return DirectionPair{any_direction(dice), any_direction(dice)}; });
        const auto queries =
            several(8192, [&](int i) { return BounceQuery{pairs[i].wo, {dice.edgy_pair(), dice.edgy()}}; });
        const std::vector<Scattering> values = evaluate(pairs);
        const std::vector<Bounce> bounces = sample(queries);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (!is_amount(values[i].value) || !is_amount(values[i].pdf)) {
                throw Fault("evaluate gives a negative, infinite or NaN result for wo = {}, wi = {}", text(pairs[i].wo),
                            text(pairs[i].wi));
            }
            if (!is_amount(bounces[i].weight) || !is_amount(bounces[i].pdf)) {
                throw Fault("sample gives a negative, infinite or NaN weight or pdf for wo = {}", text(pairs[i].wo));
            }
            if (!is_black(bounces[i].weight) && !is_unit(bounces[i].wi)) {
                throw Fault("sample gives wi = {}, which is no unit vector, for wo = {}", text(bounces[i].wi),
                            text(pairs[i].wo));
            }
        }
    }

    /// From the front, where no material returns early.
    void time(Trial& trial) {
        const auto above = [&] { return cosine_hemisphere(dice.pair()); };
        evaluate.time(trial, "evaluate", several(Buffers::size, [&](int) { return DirectionPair{above(), above()}; }));
        sample.time(trial, "sample",
                    several(Buffers::size, [&](int) { return BounceQuery{above(), {dice.pair(), dice.next()}}; }));
    }

    static void energy(const View& view) {
        Mean scattered;
        for (const Bounce& bounce : view.bounces) scattered.add(bounce.weight);
        if (max_component(scattered.value()) > 1 + scattered.slack()) {
            throw Fault("it gains energy: seen from wo = {}, it sends on {:.3f} times the light that it receives",
                        text(view.wo), max_component(scattered.value()));
        }
    }

    void lobes(const View& view) const {
        for (const Bounce& bounce : view.bounces) {
            if (is_black(bounce.weight)) continue;
            if (!goes_on(bounce)) throw Fault("sample gives a weight, but no lobe or no pdf");
            if ((bounce.lobe | material.lobes) != material.lobes)
                throw Fault("sample gives a lobe that lobes() leaves out");
            const bool crosses = bounce.wi.z * view.wo.z < 0;
            if (!has(bounce.lobe, Lobe::straight) && crosses != has(bounce.lobe, Lobe::transmission)) {
                throw Fault("from wo = {}, wi = {} {} Lobe::transmission", text(view.wo), text(bounce.wi),
                            crosses ? "crosses the surface without" : "stays on its side, yet has");
            }
        }
    }

    std::vector<Scattering> toward(Vec3 wo, const std::vector<Vec3>& directions) const {
        return evaluate(
            several(static_cast<int>(directions.size()), [&](int i) { return DirectionPair{wo, directions[i]}; }));
    }

    void distribution(const View& view) const {
        std::vector<Vec3> directions;
        for (const Bounce& bounce : view.bounces) {
            if (is_smooth(bounce)) directions.push_back(bounce.wi);
        }
        const auto density = [&](const std::vector<Vec3>& asked) {
            const std::vector<Scattering> values = toward(view.wo, asked);
            return several(static_cast<int>(values.size()), [&](int i) { return values[i].pdf; });
        };
        require_density(directions, static_cast<int>(view.bounces.size()), density, "from wo = " + text(view.wo));
    }

    /// Rounding spoils a few samples at the rim of any lobe, so one in two hundred may differ.
    template <class Differs>
    static std::optional<int> disagreement(const View& view, Differs differs) {
        const int count = static_cast<int>(view.smooth.size());
        for (int i = 0, found = 0; i < count; ++i) {
            if (differs(i) && ++found > count / 200) return i;
        }
        return {};
    }

    std::vector<Scattering> at_samples(const View& view, bool reversed) const {
        return evaluate(several(static_cast<int>(view.smooth.size()), [&](int i) {
            return reversed ? DirectionPair{view.smooth[i].wi, view.wo} : DirectionPair{view.wo, view.smooth[i].wi};
        }));
    }

    void weights(const View& view) {
        const std::vector<Scattering> values = at_samples(view, false);
        const auto& drawn = view.smooth;
        if (const auto i = disagreement(view, [&](int k) { return !agree(drawn[k].pdf, values[k].pdf, 0.02F); })) {
            throw Fault("for wo = {}, wi = {}, sample says that the pdf is {:.4g}, and evaluate that it is {:.4g}",
                        text(view.wo), text(drawn[*i].wi), drawn[*i].pdf, values[*i].pdf);
        }
        const auto weight = [&](int k) { return values[k].value / values[k].pdf; };
        if (const auto i = disagreement(view, [&](int k) { return !agree(drawn[k].weight, weight(k), 0.02F); })) {
            throw Fault("for wo = {}, wi = {}, sample's weight is {:.4g}, but evaluate's value over pdf is {:.4g}",
                        text(view.wo), text(drawn[*i].wi), mean(drawn[*i].weight), mean(weight(*i)));
        }

        Mean unreached;
        for (const Scattering& there : toward(view.wo, several(4000, [&](int) { return dice.direction(); }))) {
            unreached.add(there.pdf > 0 ? Color{} : there.value * (4 * pi));
        }
        if (max_component(unreached.value()) > 0.005F) {
            throw Fault("from wo = {}, evaluate scatters light in directions where its pdf is zero", text(view.wo));
        }
    }

    void reciprocity(const View& view) const {
        const std::vector<Scattering> there = at_samples(view, false);
        const std::vector<Scattering> back = at_samples(view, true);
        // Without the scaling of radiance, it is the BSDF over eta that is the same both ways.
        const auto forward = [&](int k) { return there[k].value / (abs(view.smooth[k].wi.z) * there[k].eta); };
        const auto reverse = [&](int k) { return back[k].value / (abs(view.wo.z) * back[k].eta); };
        if (const auto i = disagreement(view, [&](int k) { return !agree(forward(k), reverse(k), 0.02F); })) {
            throw Fault(
                "the BSDF is {:.4g} for wo = {}, wi = {}, but {:.4g} with the two swapped; if that is meant, "
                "declare `static constexpr bool physical = false;`",
                mean(forward(*i)), text(view.wo), text(view.smooth[*i].wi), mean(reverse(*i)));
        }
    }

    void specular_rays(const View& view) const {
        const SpecularRays rays = Method(material, &Material::specular_rays)({view.wo}).front();
        Mean sampled;
        for (const Bounce& bounce : view.bounces) sampled.add(has(bounce.lobe, Lobe::smooth) ? Color{} : bounce.weight);
        Color listed = rays.reflected.weight + rays.transmitted.weight;
        if (has(material.lobes, Lobe::straight) && is_black(rays.transmitted.weight)) {
            listed += Method(material, &Material::pass_through)({view.wo}).front();
        }
        if (!(abs(max_component(listed) - max_component(sampled.value())) <= sampled.slack())) {
            throw Fault("from wo = {}, specular_rays carries {:.3f} of the light, and sample's specular lobes {:.3f}",
                        text(view.wo), max_component(listed), max_component(sampled.value()));
        }
    }

    const Material& material;
    Method<Material, DirectionPair, Scattering> evaluate;
    Method<Material, BounceQuery, Bounce> sample;
    Dice dice;
};

void check_choices(Trial& trial, const Material& wrapper) {
    Dice dice;
    const auto hits = several(4096, [&](int i) {
        // Shapes may leave their tangents zero.
        const float size = i % 8 == 0 ? 0 : 4 * dice.next();
        return Approach{any_direction(dice), {size, 0, 0}, {0, size, 0}, dice.edgy()};
    });
    const Method choose(wrapper, &Material::choose);
    for (const Choice& choice : choose(hits)) {
        if (!is_unit(choice.normal))
            throw Fault("choose gives the normal {}, which is no unit vector", text(choice.normal));
        if (!(choice.random >= 0 && choice.random < 1)) {
            throw Fault("choose passes on the random number {}, which is outside [0, 1)", choice.random);
        }
    }
    choose.time(trial, "choose", hits);
}

}  // namespace

void examine(Trial& trial, const Material& material) {
    if (material.is_wrapper) {
        trial.check("choices", [&] { check_choices(trial, material); });
    } else {
        MaterialChecks(material).run(trial);
    }
}

}  // namespace lucida::checks
