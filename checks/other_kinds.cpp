#include <lucida/camera.h>
#include <lucida/filter.h>
#include <lucida/light.h>
#include <lucida/sampler.h>
#include <lucida/texture.h>

#include "chi_square.h"

namespace lucida::checks {
namespace {

constexpr int draws = 4096;

void require_round_trip(const Camera& camera) {
    Dice dice;
    const auto points = several(draws, [&](int) { return FilmPoint{dice.pair(), dice.pair()}; });
    const auto rays = Method(camera, &Camera::rays)(points);
    const auto connections = Method(camera, &Camera::connect)(several(draws, [&](int i) {
        const float distance = min(2 * rays[i].near + 1, (rays[i].near + rays[i].far) / 2);
        return ConnectionQuery{rays[i].origin + rays[i].direction * distance, points[i].lens};
    }));
    for (int i = 0; i < draws; ++i) {
        const Vec2 gap = connections[i].film - points[i].film;
        if (rays[i].direction != Vec3{} && !(dot(gap, gap) < 1e-5F && connections[i].pdf > 0)) {
            throw Fault("connect does not lead back to the film position ({:.3f}, {:.3f}) from a point on its ray",
                        points[i].film.x, points[i].film.y);
        }
    }
}

void require_finite_light(Trial& trial, const Light& light) {
    if (!is_amount(light.extent.strength)) throw Fault("extent() gives the strength {}", light.extent.strength);
    Dice dice;
    auto ways = several(draws, [&](int) { return LightSample{dice.direction(), 1, 1, dice.edgy_pair(), dice.next()}; });
    if (light.extent.reach != Reach::surface) {
        const Method sample(light, &Light::sample);
        const auto asked = several(draws, [&](int) { return LightQuery{dice.direction() * 7, dice.edgy_pair()}; });
        ways = sample(asked);
        sample.time(trial, "sample", asked);
    }
    const Method radiance(light, &Light::radiance);
    const std::vector<Color> arriving = radiance(ways);
    for (int i = 0; i < draws; ++i) {
        const LightSample& way = ways[i];
        if (way.pdf == 0) continue;
        if (!is_amount(way.pdf) || !is_unit(way.direction) || !(way.distance >= 0)) {
            throw Fault("sample gives the direction {}, the distance {} and the pdf {}", text(way.direction),
                        way.distance, way.pdf);
        }
        if (!is_amount(arriving[i])) throw Fault("radiance is negative, infinite or NaN along {}", text(way.direction));
        if (light.extent.strength == 0 && !is_black(arriving[i])) {
            throw Fault("it gives light, but extent() says that it has no strength, so it would never be sampled");
        }
    }
    radiance.time(trial, "radiance", ways);
}

void require_environment_density(const Light& light) {
    constexpr int count = 40'000;
    Dice dice;
    std::vector<Vec3> directions;
    for (const LightSample& way :
         Method(light, &Light::sample)(several(count, [&](int) { return LightQuery{.random = dice.pair()}; }))) {
        if (way.pdf > 0) directions.push_back(way.direction);
    }
    const Method locate(light, &Light::locate);
    const auto density = [&](const std::vector<Vec3>& asked) {
        const std::vector<LightSample> ways = locate(asked);
        return several(static_cast<int>(ways.size()), [&](int i) { return ways[i].pdf; });
    };
    require_density(directions, count, density, "against locate");
}

}  // namespace

void examine(Trial& trial, const Camera& camera) {
    trial.check("finite results", [&] {
        Dice dice;
        const Method rays(camera, &Camera::rays);
        const auto points = several(draws, [&](int) { return FilmPoint{dice.edgy_pair(), dice.edgy_pair()}; });
        for (const CameraRay& ray : rays(points)) {
            if (!is_finite(ray.origin + ray.direction) || !is_amount(ray.near) || !(ray.far >= 0)) {
                throw Fault("a ray runs from {} along {}, between {} and {}", text(ray.origin), text(ray.direction),
                            ray.near, ray.far);
            }
        }
        rays.time(trial, "ray", points);
    });
    if (camera.connects && !trial.extreme) trial.check("connect against ray", [&] { require_round_trip(camera); });
}

void examine(Trial& trial, const Light& light) {
    trial.check("finite results", [&] { require_finite_light(trial, light); });
    if (light.extent.reach == Reach::environment && !trial.extreme) {
        trial.check("sample against pdf", [&] { require_environment_density(light); });
    }
}

void examine(Trial& trial, const Texture& texture) {
    trial.check("finite results", [&] {
        Dice dice;
        const Method evaluate(texture, &Texture::evaluate);
        const auto points = several(draws, [&](int i) {
            const float spread = i % 2 == 0 ? 1 : -100;
            return TexturePoint{dice.edgy_pair() * spread, dice.direction() * (dice.edgy() * spread), dice.next()};
        });
        const std::vector<Rgba> values = evaluate(points);
        for (int i = 0; i < draws; ++i) {
            if (!is_finite(values[i].color + values[i].alpha + texture.average)) {
                throw Fault("it is infinite or NaN at uv = ({:.4g}, {:.4g}), position {}", points[i].uv.x,
                            points[i].uv.y, text(points[i].position));
            }
        }
        evaluate.time(trial, "evaluate", points);
    });
}

void examine(Trial& trial, const Sampler& sampler) {
    trial.check("uniform numbers", [&] {
        const Method sample(sampler, &Sampler::sample);
        const auto asked = several(draws, [](uint32_t i) { return SampleQuery{hash(i / 64), i % 64}; });
        std::array<float, 16> counts{};
        for (const Random& random : sample(asked)) {
            int cell = 0;
            for (const float x : {random.direction.x, random.direction.y, random.choice, random.extra}) {
                if (!(x >= 0 && x < 1)) throw Fault("it gives {}, which is outside [0, 1)", x);
                cell = 2 * cell + (x < 0.5F ? 0 : 1);
            }
            ++counts[cell];
        }
        float statistic = 0;
        for (const float count : counts) statistic += square(count - draws / 16.0F) / (draws / 16.0F);
        if (statistic > chi_square_limit(15)) throw Fault("its four numbers are not uniform and independent");
        sample.time(trial, "sample", asked);
    });
}

void examine(Trial& trial, const Filter& filter) {
    trial.check("finite results", [&] {
        const Method weights(filter, &Filter::weights);
        const auto offsets = several(257, [&](int i) { return filter.support * (static_cast<float>(i) / 128 - 1); });
        float sum = 0;
        for (const float weight : weights(offsets)) sum += weight;
        if (!(sum > 0 && sum < infinity)) throw Fault("its weights add up to {}", sum);
        weights.time(trial, "weight", offsets);
    });
}

}  // namespace lucida::checks
