/// Films: `<film>`. A film plugin reads its parameters into these plain settings.
#pragma once

#include <lucida/filter.h>

namespace lucida {

/// In pixels, from the top left.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    friend bool operator==(const Region&, const Region&) = default;
};

class Film : public Object {
public:
    static constexpr Kind kind = Kind::film;

    int width = 0;
    int height = 0;
    Region crop;
    bool has_alpha = false;
    bool is_grey = false;
    Ref<Filter> filter{};
};

}  // namespace lucida
