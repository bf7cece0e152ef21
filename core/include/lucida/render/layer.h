/// Extra outputs: what a render can store beside the colour.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lucida {

enum class Output {
    // Filtered as the colour is.
    albedo,
    normal,
    geometric_normal,
    // Of the mean of the pixel's own samples.
    variance,
    // Of the one ray through the pixel's centre, and zero where that meets nothing.
    depth,
    position,
    uv,
    dp_du,
    dp_dv,
    object_id,
    material_id,
    primitive_id,
};

constexpr bool is_filtered(Output output) { return output < Output::variance; }
constexpr bool is_unfiltered(Output output) { return output > Output::variance; }

struct Layer {
    std::string name{};
    Output output = Output::albedo;

    friend bool operator==(const Layer&, const Layer&) = default;
};

/// As `parse_layers` reads it.
std::string_view type_of(Output output);
/// A letter for each channel, which follows the layer's name and a dot.
std::string_view channel_letters(Output output);

/// Reads a list such as "albedo, distance:depth", where a name may stand before the type of output.
/// Throws std::invalid_argument.
std::vector<Layer> parse_layers(std::string_view list);

}  // namespace lucida
