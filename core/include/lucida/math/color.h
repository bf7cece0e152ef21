/// Colours are linear RGB with the sRGB (Rec. 709) primaries.
#pragma once

#include <lucida/math/scalar.h>

namespace lucida {

struct Color {
    float r = 0;
    float g = 0;
    float b = 0;

    constexpr Color() = default;
    /// Implicit, so that a number stands for its grey.
    LUCIDA_KERNEL constexpr Color(float grey) : r(grey), g(grey), b(grey) {}
    LUCIDA_KERNEL constexpr Color(float red, float green, float blue) : r(red), g(green), b(blue) {}

    LUCIDA_KERNEL constexpr float operator[](int channel) const { return channel == 0 ? r : channel == 1 ? g : b; }
    friend bool operator==(Color, Color) = default;
};

LUCIDA_KERNEL constexpr Color operator+(Color a, Color b) { return {a.r + b.r, a.g + b.g, a.b + b.b}; }
LUCIDA_KERNEL constexpr Color operator-(Color a, Color b) { return {a.r - b.r, a.g - b.g, a.b - b.b}; }
LUCIDA_KERNEL constexpr Color operator*(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }
LUCIDA_KERNEL constexpr Color operator/(Color a, Color b) { return {a.r / b.r, a.g / b.g, a.b / b.b}; }
LUCIDA_KERNEL constexpr Color operator/(Color a, float s) { return a * (1 / s); }
LUCIDA_KERNEL constexpr Color& operator+=(Color& a, Color b) { return a = a + b; }
LUCIDA_KERNEL constexpr Color& operator*=(Color& a, Color b) { return a = a * b; }

LUCIDA_KERNEL constexpr Color lerp(Color a, Color b, float t) { return a + (b - a) * t; }
LUCIDA_KERNEL constexpr float luminance(Color c) { return 0.212671F * c.r + 0.715160F * c.g + 0.072169F * c.b; }
LUCIDA_KERNEL constexpr float mean(Color c) { return (c.r + c.g + c.b) * (1.0F / 3); }
LUCIDA_KERNEL constexpr float max_component(Color c) { return max(c.r, max(c.g, c.b)); }
LUCIDA_KERNEL bool is_black(Color c) { return abs(c.r) + abs(c.g) + abs(c.b) == 0; }
LUCIDA_KERNEL bool is_finite(Color c) { return is_finite(abs(c.r) + abs(c.g) + abs(c.b)); }

struct Rgba {
    Color color;
    float alpha = 1;
};

}  // namespace lucida
