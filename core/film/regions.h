/// Rectangles of pixels.
#pragma once

#include <lucida/film.h>

namespace lucida {

inline Region overlap(const Region& a, const Region& b) {
    const int x = max(a.x, b.x);
    const int y = max(a.y, b.y);
    return {x, y, max(min(a.x + a.width, b.x + b.width) - x, 0), max(min(a.y + a.height, b.y + b.height) - y, 0)};
}

inline Region grown(const Region& r, int by) { return {r.x - by, r.y - by, r.width + 2 * by, r.height + 2 * by}; }

/// Where a pixel stands among those of a region, row by row.
inline std::ptrdiff_t index_in(const Region& region, int x, int y) {
    return std::ptrdiff_t{y - region.y} * region.width + x - region.x;
}

}  // namespace lucida
