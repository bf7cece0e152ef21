#include "scene/values.h"

#include "scene/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace lucida {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::int64_t read_integer(std::string_view text, const Origin& origin) {
    if (const auto exact = parse<std::int64_t>(text)) return *exact;
    // Scripts write whole numbers as 256.0 or 1e3.
    const auto real = parse<double>(text);
    if (real && std::abs(*real) < 1e15 && *real == std::floor(*real)) return static_cast<std::int64_t>(*real);
    throw SceneError(origin, in_quotes(text) + " is not a whole number");
}

/// Three numbers, or one that stands for all three.
Vec3d read_triple(std::string_view text, const Origin& origin) {
    const std::vector<double> numbers = read_numbers(text, origin);
    if (numbers.size() == 1) return {numbers[0], numbers[0], numbers[0]};
    if (numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
    throw SceneError(origin, fmt::format("{} holds {} numbers, and 1 or 3 are needed (decimals take a point)",
                                         in_quotes(text), numbers.size()));
}

Vec3d read_xyz(const Element& element, double missing) {
    const std::string* whole = element.find("value");
    if (whole == nullptr) whole = element.find("axis");
    Vec3d result{missing, missing, missing};
    int axis = 0;
    for (const std::string_view name : {"x", "y", "z"}) {
        if (const std::string* part = element.find(name)) {
            if (whole != nullptr) throw SceneError(element.origin, "give either value or x, y and z, not both");
            result[axis] = read_number(*part, element.origin);
        }
        ++axis;
    }
    return whole != nullptr ? read_triple(*whole, element.origin) : result;
}

Color read_color(const Element& element) {
    const std::string_view text = trimmed(required(element, "value"));
    Vec3d rgb{};
    const bool hex = text.starts_with('#');
    if (hex) {
        std::uint32_t bits = 0;
        if (text.size() != 7 || std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end()) {
            throw SceneError(element.origin, in_quotes(text) + " is not a colour of the form #rrggbb");
        }
        rgb = {(bits >> 16) / 255.0, (bits >> 8 & 255) / 255.0, (bits & 255) / 255.0};
    } else {
        rgb = read_triple(text, element.origin);
    }
    // Mitsuba 0.x takes hex digits in <rgb> as linear; everywhere else they mean what they mean on the web.
    if (element.tag == "srgb" || (hex && !element.old_format)) {
        for (double& c : rgb) c = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    }
    const Color color{static_cast<float>(rgb[0]), static_cast<float>(rgb[1]), static_cast<float>(rgb[2])};
    if (!is_finite(color)) throw SceneError(element.origin, in_quotes(text) + " is too large for a colour");
    return color;
}

Matrix read_matrix(const Element& step) {
    allow_attributes(step, {"value"});
    const std::vector<double> numbers = read_numbers(required(step, "value"), step.origin);
    if (numbers.size() != 16 && numbers.size() != 9) {
        throw SceneError(step.origin, fmt::format("a matrix needs 16 or 9 numbers, not {}", numbers.size()));
    }
    const std::size_t side = numbers.size() == 16 ? 4 : 3;
    const double w = side == 4 ? numbers[15] : 1;
    if (side == 4 && !(std::abs(numbers[12]) + std::abs(numbers[13]) + std::abs(numbers[14]) < 1e-5 * std::abs(w))) {
        throw SceneError(step.origin, "a matrix is written row by row, and its last row must be 0 0 0 1");
    }
    Matrix matrix;
    for (std::size_t i = 0; i < 3 * side; ++i) matrix.rows[i / side][i % side] = numbers[i] / w;
    return matrix;
}

Matrix read_look_at(const Element& step) {
    allow_attributes(step, {"origin", "target", "up"});
    const Vec3d origin = read_triple(required(step, "origin"), step.origin);
    const Vec3d target = read_triple(required(step, "target"), step.origin);
    if (origin == target) throw SceneError(step.origin, "origin and target are the same point");
    const Vec3d view{target[0] - origin[0], target[1] - origin[1], target[2] - origin[2]};
    const double distance = std::hypot(view[0], view[1], view[2]);
    const Vec3d ahead{view[0] / distance, view[1] / distance, view[2] / distance};
    const std::string* written = step.find("up");
    if (written == nullptr) {
        // Any will do, and this is the one that Mitsuba takes.
        const Vec3 any = Frame::about(Matrix::translation(ahead).affine().origin).x;
        return Matrix::look_at(origin, target, {any.x, any.y, any.z});
    }
    const Vec3d up = read_triple(*written, step.origin);
    const double along = up[0] * ahead[0] + up[1] * ahead[1] + up[2] * ahead[2];
    if (!(std::abs(along) < (1 - 1e-14) * std::hypot(up[0], up[1], up[2]))) {
        throw SceneError(step.origin, "up " + in_quotes(*written) + " must point away from the line of sight");
    }
    return Matrix::look_at(origin, target, up);
}

Matrix read_step(const Element& step) {
    allow_no_children(step);
    if (step.tag == "matrix") return read_matrix(step);
    if (step.tag == "lookat" || step.tag == "lookAt") return read_look_at(step);
    if (step.tag == "translate" || step.tag == "scale") {
        allow_attributes(step, {"value", "x", "y", "z"});
        return step.tag == "scale" ? Matrix::scaling(read_xyz(step, 1)) : Matrix::translation(read_xyz(step, 0));
    }
    if (step.tag == "rotate") {
        allow_attributes(step, {"angle", "value", "axis", "x", "y", "z"});
        const Vec3d axis = read_xyz(step, 0);
        const double angle = read_number(required(step, "angle"), step.origin);
        if (angle == 0) return {};
        if (axis == Vec3d{}) throw SceneError(step.origin, "<rotate> needs an axis, such as y=\"1\"");
        return Matrix::rotation(axis, angle);
    }
    constexpr std::array<std::string_view, 5> steps{"translate", "rotate", "scale", "matrix", "lookat"};
    refuse_tag(step, "transform", steps);
}

Matrix read_transform(const Element& element) {
    Matrix matrix;
    for (const Element& step : element.children) {
        matrix = read_step(step) * matrix;
        const Affine narrow = matrix.affine();
        if (!is_finite(abs(narrow.x) + abs(narrow.y) + abs(narrow.z) + abs(narrow.origin))) {
            throw SceneError(step.origin, "this transform's numbers are out of range");
        }
    }
    return matrix;
}

Animation read_animation(const Element& element) {
    Animation keys;
    for (const Element& key : element.children) {
        if (key.tag != "transform") refuse_tag(key, "animation", std::array<std::string_view, 1>{"transform"});
        allow_attributes(key, {"time"});
        keys.push_back({read_number(required(key, "time"), key.origin), read_transform(key)});
    }
    if (keys.empty()) throw SceneError(element.origin, "<animation> needs at least one <transform time=\"...\">");
    std::ranges::sort(keys, {}, &Keyframe::time);
    if (const auto twin = std::ranges::adjacent_find(keys, {}, &Keyframe::time); twin != keys.end()) {
        throw SceneError(element.origin, fmt::format("two keys have the time {}", twin->time));
    }
    return keys;
}

}  // namespace

const std::string& required(const Element& element, std::string_view attribute) {
    if (const std::string* value = element.find(attribute)) return *value;
    throw SceneError(element.origin, fmt::format("<{}> needs the attribute \"{}\"", element.tag, attribute));
}

void allow_attributes(const Element& element, std::initializer_list<std::string_view> names) {
    for (const Attribute& attribute : element.attributes) {
        if (std::ranges::find(names, attribute.name) != names.end()) continue;
        throw SceneError(element.origin, fmt::format("<{}> has no attribute {}{}", element.tag,
                                                     in_quotes(attribute.name), suggestion(attribute.name, names)));
    }
}

void allow_no_children(const Element& element) {
    if (!element.children.empty()) refuse_tag(element.children[0], element.tag, {});
}

void refuse_tag(const Element& element, std::string_view parent, std::span<const std::string_view> valid) {
    throw SceneError(element.origin,
                     fmt::format("<{}> cannot stand in <{}>{}", element.tag, parent, suggestion(element.tag, valid)));
}

double read_number(std::string_view text, const Origin& origin) {
    const std::optional<double> number = parse<double>(text);
    if (number && std::abs(*number) <= std::numeric_limits<float>::max()) return *number;
    const char* hint = text.find(',') != std::string_view::npos ? " (decimals take a point, not a comma)" : "";
    throw SceneError(origin, in_quotes(text) + (number ? " is not a finite number" : " is not a number") + hint);
}

bool read_boolean(std::string_view text, const Origin& origin) {
    const std::string word = lowered(trimmed(text));
    if (word != "true" && word != "false") throw SceneError(origin, in_quotes(text) + " is neither true nor false");
    return word == "true";
}

std::vector<std::string_view> split_list(std::string_view text) {
    const auto separates = [](char c) { return c == ',' || is_space(c); };
    std::vector<std::string_view> items;
    for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), separates)) != text.end();) {
        const char* end = std::find_if(at, text.end(), separates);
        items.emplace_back(at, end);
        at = end;
    }
    return items;
}

std::vector<double> read_numbers(std::string_view text, const Origin& origin) {
    const std::vector<std::string_view> items = split_list(text);
    std::vector<double> numbers(items.size());
    std::ranges::transform(items, numbers.begin(), [&](std::string_view item) { return read_number(item, origin); });
    return numbers;
}

std::optional<Value> read_value(const Element& element, std::span<const std::filesystem::path> search_path) {
    const std::string_view tag = element.tag;
    if (tag == "transform" || tag == "animation") {
        allow_attributes(element, {"name"});
        return tag == "transform" ? Value(read_transform(element)) : Value(read_animation(element));
    }
    if (tag == "spectrum" || tag == "blackbody") return read_spectrum(element, search_path);
    if (tag == "point" || tag == "vector") {
        allow_no_children(element);
        allow_attributes(element, {"name", "value", "x", "y", "z"});
        return read_xyz(element, 0);
    }
    if (tag == "rgb" || tag == "srgb") {
        allow_no_children(element);
        allow_attributes(element, {"name", "value", "intent"});
        return read_color(element);
    }
    if (tag != "float" && tag != "integer" && tag != "boolean" && tag != "string") return std::nullopt;
    allow_no_children(element);
    allow_attributes(element, {"name", "value"});
    const std::string& text = required(element, "value");
    if (tag == "float") return read_number(text, element.origin);
    if (tag == "integer") return read_integer(text, element.origin);
    if (tag == "boolean") return read_boolean(text, element.origin);
    return text;
}

}  // namespace lucida
