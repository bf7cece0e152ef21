#include <lucida/math/functions.h>
#include <lucida/texture.h>

namespace lucida {

/// Solid textures from gradient noise (Perlin 1985, "An Image Synthesizer"), with hashes in place of tables.
struct Noise {
    enum class Pattern { clouds, marble, wood };

    Pattern pattern = Pattern::clouds;
    Color color0 = 0.8F;
    Color color1 = 0.1F;
    float frequency = 2;
    float turbulence = 1;
    float roughness = 0.5F;
    int seed = 0;
    Affine to_world;

    static void describe(Description<Noise>& about) {
        about.summary("Clouds, marble or wood that fill space, so they need no uv.");
        about.one_of(&Noise::pattern, "pattern", {"clouds", "marble", "wood"},
                     "Marble has veins across x; wood has rings about y");
        about.textured(&Noise::color0, "color0", "The ground colour").range(0, 1);
        about.textured(&Noise::color1, "color1", "Colour of the clouds, veins or rings").range(0, 1);
        about.value(&Noise::frequency, "frequency", "Clouds, veins or rings in one unit of length").at_least(0);
        about.value(&Noise::turbulence, "turbulence", "Contrast of clouds; how far veins and rings wander").range(0, 8);
        about.value(&Noise::roughness, "roughness", "Strength of each of four octaves over the last").range(0, 1);
        about.value(&Noise::seed, "seed", "Another number gives another pattern");
        about.value(&Noise::to_world, "to_world", "Places the pattern in the world");
    }

    Color average() const { return lerp(color0, color1, pattern == Pattern::clouds ? 0.5F : 0.25F); }

    LUCIDA_KERNEL Color evaluate(const TexturePoint& at) const {
        const Vec3 p = to_world.inverse_point(at.position) * frequency;
        // Wood's grain is drawn out along the trunk.
        const float wander = turbulence * octaves({p.x, pattern == Pattern::wood ? p.y / 8 : p.y, p.z});

        const float cloud = clamp(0.5F + 1.5F * wander, 0.0F, 1.0F);
        const float haze = square(1 - abs(sin(pi * (p.x + 1.3F * wander))));
        const float vein = haze * lerp(0.6F, 1.0F, haze);
        const float year = fract(sqrt(p.x * p.x + p.z * p.z) + 0.6F * wander);
        const float ring = min(year * year * 1.2F, (1 - year) * 8);
        return lerp(color0, color1, pattern == Pattern::clouds ? cloud : pattern == Pattern::marble ? vein : ring);
    }

    LUCIDA_KERNEL float octaves(Vec3 p) const {
        // The shifts keep the octaves' lattices, where each is zero, apart.
        const float fine = noise(p * 4 + splat(0.57F), 2) + roughness * noise(p * 8 + splat(0.83F), 3);
        return noise(p, 0) + roughness * (noise(p * 2 + splat(0.31F), 1) + roughness * fine);
    }

    /// Zero on average, and mostly within 0.5 of it.
    LUCIDA_KERNEL float noise(Vec3 p, uint32_t octave) const {
        const Vec3 within{fract(p.x), fract(p.y), fract(p.z)};
        constexpr uint32_t step_x = 0x8da6b343U;
        constexpr uint32_t step_y = 0xd8163841U;
        constexpr uint32_t step_z = 0xcb1ab31fU;
        const uint32_t key = hash(seed, octave) + cell(p.x) * step_x + cell(p.y) * step_y + cell(p.z) * step_z;

        const auto along_x = [&](uint32_t row, Vec3 offset) LUCIDA_LAMBDA {
            return lerp(slope(row, offset), slope(row + step_x, offset - Vec3{1, 0, 0}), ease(within.x));
        };
        const auto along_y = [&](uint32_t layer, Vec3 offset) LUCIDA_LAMBDA {
            return lerp(along_x(layer, offset), along_x(layer + step_y, offset - Vec3{0, 1, 0}), ease(within.y));
        };
        return lerp(along_y(key, within), along_y(key + step_z, within - Vec3{0, 0, 1}), ease(within.z));
    }

    LUCIDA_KERNEL static uint32_t cell(float x) { return static_cast<int>(clamp(floor(x), -1e9F, 1e9F)); }
    LUCIDA_KERNEL static float ease(float t) { return t * t * t * (10 + t * (6 * t - 15)); }

    /// The height of a lattice point's random slope, at an offset from that point.
    LUCIDA_KERNEL static float slope(uint32_t key, Vec3 offset) {
        const uint32_t bits = hash(key);
        return dot(Vec3{unit_float(bits), unit_float(bits << 10U), unit_float(bits << 20U)} * 2 - splat(1), offset);
    }
};

}  // namespace lucida

LUCIDA_TEXTURE(lucida::Noise, "noise")
