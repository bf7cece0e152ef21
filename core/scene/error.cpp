#include <lucida/scene/error.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace lucida {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string located(const Origin& origin, std::string_view cause) {
    if (!origin.file) return std::string(cause);
    const std::string line = origin.line > 0 ? ':' + std::to_string(origin.line) : "";
    return origin.file->string() + line + ": " + std::string(cause);
}

std::string suggestion(std::string_view written, std::span<const std::string_view> valid) {
    std::string_view nearest;
    std::size_t least = std::max<std::size_t>(2, written.size() / 2) + 1;
    for (const std::string_view name : valid) {
        if (const std::size_t distance = edit_distance(written, name); distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest.empty() ? "" : "; did you mean \"" + std::string(nearest) + "\"?";
}

}  // namespace lucida
