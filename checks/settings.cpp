#include "settings.h"

#include <lucida/scene/write_xml.h>

#include <cmath>

#include "trial.h"

namespace lucida::checks {
namespace {

using enum ParameterType;

bool is_numeric(const Parameter& parameter) {
    return parameter.type == number || parameter.type == integer || parameter.type == color;
}

/// The value at a share of the declared range. An open end stands a few times the default away, as does the far
/// end of a count, which may decide how much memory is taken.
Value value_at(const Parameter& parameter, float share) {
    if (parameter.type == flag) return share > 0.5F;
    if (parameter.type == choice) {
        return std::string(
            parameter.choices[static_cast<std::size_t>(share * static_cast<float>(parameter.choices.size()))]);
    }
    const auto usual = static_cast<float>(parameter.default_numbers[0]);
    const float span = usual == 0 ? 1 : abs(usual);
    const float low = is_finite(parameter.low) ? parameter.low : usual - span;
    float high = is_finite(parameter.high) ? parameter.high : max(usual, low) + 3 * span;
    if (parameter.type == integer) high = min(high, max(usual, low) + max(span, 8.0F));
    const float value = share == 1 ? high : lerp(low, high, share);
    if (parameter.type == integer) return std::int64_t{std::lround(value)};
    if (parameter.type == color) return Color(value);
    return double{value};
}

void change(Setting& setting, const Parameter& parameter, const Value& value) {
    setting.object.set(parameter.name, value);
    setting.changed += fmt::format("{}{} = {}", setting.changed.empty() ? "" : "; ", parameter.name, value_text(value));
}

}  // namespace

std::vector<Setting> settings_of(const Declaration& declaration, const Node& object) {
    std::vector<Setting> settings{{object}};
    const auto add = [&](const Parameter& parameter, const Value& value, bool extreme) {
        change(settings.emplace_back(Setting{object, "", extreme}), parameter, value);
    };
    for (const Parameter& parameter : declaration.parameters) {
        if (parameter.type == flag) add(parameter, parameter.default_numbers[0] == 0, false);
        for (const std::string_view name : parameter.choices) {
            if (name != parameter.default_text) add(parameter, std::string(name), false);
        }
        if (!is_numeric(parameter)) continue;
        add(parameter, value_at(parameter, 0), true);
        add(parameter, value_at(parameter, 1), true);
    }

    // Some parameters exclude others, so a mix leaves out more of them each time.
    Dice dice;
    for (const float taken : {1.0F, 0.7F, 0.5F, 0.3F}) {
        Setting inner{object};
        Setting corner{object, "", true};
        for (const Parameter& parameter : declaration.parameters) {
            const bool listed = parameter.type == flag || parameter.type == choice;
            if (!(listed || is_numeric(parameter)) || dice.next() >= taken) continue;
            const float share = dice.next();
            change(inner, parameter, value_at(parameter, listed ? share : lerp(0.2F, 0.8F, share)));
            change(corner, parameter, value_at(parameter, listed ? share : floor(2 * share)));
        }
        if (!inner.changed.empty()) settings.insert(settings.end(), {inner, corner});
    }
    return settings;
}

}  // namespace lucida::checks
