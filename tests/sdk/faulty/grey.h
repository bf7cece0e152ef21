/// A texture with nothing wrong, for the faulty ones to derive from.
#pragma once

#include <lucida/texture.h>

struct Grey {
    float level = 0.5F;

    template <class Derived>
    static void describe(lucida::Description<Derived>& about) {
        about.value(&Grey::level, "level", "Its brightness");
    }
    lucida::Color evaluate(const lucida::TexturePoint& /*at*/) const { return level; }
};
