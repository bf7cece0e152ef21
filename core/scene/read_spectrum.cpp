#include "scene/files.h"
#include "scene/spectrum.h"
#include "scene/text.h"
#include "scene/values.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lucida {
namespace {

using Samples = std::vector<std::pair<double, double>>;

Spectrum convert(const Samples& samples, const Origin& origin) {
    if (samples.size() < 2) throw SceneError(origin, "a spectrum needs at least two wavelengths");
    if (std::ranges::adjacent_find(samples, std::greater_equal{}, &Samples::value_type::first) != samples.end()) {
        throw SceneError(origin, "a spectrum's wavelengths must rise");
    }
    return spectrum_to_rgb(samples);
}

Samples paired(const std::vector<double>& numbers, const Origin& origin) {
    if (numbers.size() % 2 != 0) throw SceneError(origin, "a spectrum needs one value for each wavelength");
    Samples samples;
    for (std::size_t i = 0; i < numbers.size(); i += 2) samples.emplace_back(numbers[i], numbers[i + 1]);
    return samples;
}

Value from_list(std::string text, const Origin& origin) {
    const bool has_wavelengths = text.find(':') != std::string::npos;
    const std::string written = in_quotes(text);
    std::ranges::replace(text, ':', ' ');
    const std::vector<double> numbers = read_numbers(text, origin);
    if (has_wavelengths) return convert(paired(numbers, origin), origin);
    const auto narrow = [&](std::size_t i) { return static_cast<float>(numbers[i]); };
    if (numbers.size() == 1) return Color(narrow(0));
    if (numbers.size() == 3) return Color(narrow(0), narrow(1), narrow(2));
    throw SceneError(origin, written + " is not one number, three, or a list of wavelength:value");
}

Spectrum from_file(const std::filesystem::path& file, const Origin& asker) {
    const std::string text = read_text_file(file, asker);
    Origin origin{std::make_shared<const std::filesystem::path>(file)};
    std::vector<double> numbers;
    std::string_view rest = text;
    if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
    while (!rest.empty()) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        ++origin.line;
        for (const double number : read_numbers(line.substr(0, line.find('#')), origin)) numbers.push_back(number);
    }
    return convert(paired(numbers, asker), asker);
}

Spectrum blackbody(std::string_view temperature, const std::string* scale, const Origin& origin) {
    temperature = trimmed(temperature);
    if (temperature.ends_with('K') || temperature.ends_with('k')) temperature.remove_suffix(1);
    const double kelvin = read_number(temperature, origin);
    if (kelvin <= 0) throw SceneError(origin, "a temperature must be above 0 K, not " + in_quotes(temperature));
    const auto factor = static_cast<float>(scale != nullptr ? read_number(*scale, origin) : 1);
    const Spectrum spectrum = blackbody_to_rgb(kelvin);
    const Spectrum scaled{spectrum.reflectance * factor, spectrum.emission * factor};
    if (!is_finite(scaled.reflectance + scaled.emission)) throw SceneError(origin, "this blackbody is too bright");
    return scaled;
}

/// Mitsuba's spectrum plugins, such as `<spectrum type="blackbody">`, whose parameters are child elements.
Value from_plugin(const Element& element, const std::string& type) {
    Element parameters{.tag = "spectrum type=" + in_quotes(type), .origin = element.origin};
    for (const Element& child : element.children) {
        parameters.attributes.push_back({required(child, "name"), required(child, "value")});
    }
    const Origin& origin = element.origin;
    const auto number = [&](std::string_view name) { return read_number(required(parameters, name), origin); };
    if (type == "blackbody") {
        allow_attributes(parameters, {"temperature", "scale", "wavelength_min", "wavelength_max"});
        return blackbody(required(parameters, "temperature"), parameters.find("scale"), origin);
    }
    if (type == "uniform" || type == "srgb" || type == "d65") {
        allow_attributes(parameters, {"value", "color", "scale", "unbounded", "wavelength_min", "wavelength_max"});
        const std::string* text = parameters.find(type == "uniform" ? "value" : "color");
        const Value color = text != nullptr ? from_list(*text, origin) : Color(1);
        if (!std::holds_alternative<Color>(color)) throw SceneError(origin, in_quotes(*text) + " is not a colour");
        return std::get<Color>(color) * static_cast<float>(parameters.find("scale") != nullptr ? number("scale") : 1);
    }
    if (type != "regular" && type != "irregular") {
        constexpr std::array<std::string_view, 6> types{"blackbody", "uniform", "srgb", "d65", "regular", "irregular"};
        throw SceneError(origin, "there is no spectrum of type " + in_quotes(type) + suggestion(type, types));
    }
    allow_attributes(parameters, {"values", "wavelengths", "wavelength_min", "wavelength_max"});
    const std::vector<double> values = read_numbers(required(parameters, "values"), origin);
    std::vector<double> wavelengths;
    if (type == "irregular") wavelengths = read_numbers(required(parameters, "wavelengths"), origin);
    for (std::size_t i = 0; type == "regular" && i < values.size(); ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(values.size() - 1);
        wavelengths.push_back(std::lerp(number("wavelength_min"), number("wavelength_max"), share));
    }
    if (wavelengths.size() != values.size()) throw SceneError(origin, "a spectrum needs one value for each wavelength");
    Samples samples;
    for (std::size_t i = 0; i < values.size(); ++i) samples.emplace_back(wavelengths[i], values[i]);
    return convert(samples, origin);
}

}  // namespace

Value read_spectrum(const Element& element, std::span<const std::filesystem::path> search_path) {
    if (const std::string* type = element.find("type"); type != nullptr && element.tag == "spectrum") {
        allow_attributes(element, {"name", "type", "id"});
        return from_plugin(element, lowered(*type));
    }
    allow_no_children(element);
    if (element.tag == "blackbody") {
        allow_attributes(element, {"name", "temperature", "scale"});
        return blackbody(required(element, "temperature"), element.find("scale"), element.origin);
    }
    allow_attributes(element, {"name", "value", "filename", "intent", "id"});
    if (const std::string* name = element.find("filename")) {
        return from_file(find_text_file(*name, element.origin, search_path), element.origin);
    }
    return from_list(required(element, "value"), element.origin);
}

}  // namespace lucida
