/// Reads the elements that stand for values: numbers, colours, spectra, transforms. Everything throws SceneError.
#pragma once

#include <lucida/scene/document.h>
#include <lucida/scene/node.h>

#include <initializer_list>

namespace lucida {

const std::string& required(const Element& element, std::string_view attribute);
/// Refuses any other attribute.
void allow_attributes(const Element& element, std::initializer_list<std::string_view> names);
void allow_no_children(const Element& element);
[[noreturn]] void refuse_tag(const Element& element, std::string_view parent, std::span<const std::string_view> valid);

double read_number(std::string_view text, const Origin& origin);
bool read_boolean(std::string_view text, const Origin& origin);
/// Separated by commas or white space.
std::vector<std::string_view> split_list(std::string_view text);
std::vector<double> read_numbers(std::string_view text, const Origin& origin);

/// `<spectrum>` in all its forms, and `<blackbody>`.
Value read_spectrum(const Element& element, std::span<const std::filesystem::path> search_path);
/// Nothing if the tag is not that of a value.
std::optional<Value> read_value(const Element& element, std::span<const std::filesystem::path> search_path);

}  // namespace lucida
