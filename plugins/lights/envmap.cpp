#include "environment.h"

#include <lucida/texel_prefetch.h>

namespace lucida {

/// The image's first and last rows lie on the poles.
struct EnvironmentMap : Environment {
    std::string_view filename;
    float scale = 1;
    Flag mis_compensation = true;

    Texels texels;
    TexelFormat format = TexelFormat::floats;
    using Cases = lucida::Cases<&EnvironmentMap::format, texel_formats>;

    static void describe(Description<EnvironmentMap>& about) {
        about.summary("Light from a panorama all round the scene, with +Y up.");
        about.path(&EnvironmentMap::filename, "filename", "A latitude-longitude image, best in high dynamic range");
        about.value(&EnvironmentMap::scale, "scale", "Multiplies the image").at_least(0);
        about.value(&EnvironmentMap::to_world, "to_world", "Turns the panorama");
        about.value(&EnvironmentMap::mis_compensation, "mis_compensation",
                    "Sample the bright parts more, for less noise");
    }

    void prepare(Setup& setup) {
        const Bitmap& image = setup.bitmap(filename);
        texels = Texels::of(image);
        format = Texels::format_of(image, false);
        first_u = middle_of(0, texels.width);

        // The cells lie between pixel centres. Small images get several for each, to follow the interpolation.
        const int parts = clamp(512 / max(texels.width, texels.height), 1, 8);
        std::vector<float> upper(texels.width + 1);
        std::vector<float> lower(texels.width + 1);
        const auto fill_row = [&](int row, std::span<float> cells) {
            if (row == 0) read_luminance(0, lower);
            if (row % parts == 0) {
                upper.swap(lower);
                read_luminance(min(row / parts + 1, texels.height - 1), lower);
            }
            const float down = middle_of(row % parts, parts);
            for (int part = 0; part < parts; ++part) {
                const float across = middle_of(part, parts);
                for (int x = 0; x < texels.width; ++x) {
                    cells[x * parts + part] =
                        lerp(lerp(upper[x], upper[x + 1], across), lerp(lower[x], lower[x + 1], across), down);
                }
            }
        };
        prepare_sampling(setup, texels.width * parts, max(texels.height - 1, 1) * parts, mis_compensation, fill_row);
    }

    /// With the first pixel again at the end.
    void read_luminance(int row, std::span<float> out) const {
        for (int x = 0; x < texels.width; ++x)
            out[x] = luminance(usable(texels.at(format, row * texels.width + x).color));
        out.back() = out.front();
    }

    /// Photographs hold stray negative, infinite and undefined pixels.
    LUCIDA_KERNEL static Color usable(Color c) {
        const auto channel = [](float value) LUCIDA_LAMBDA { return value < 1e30F ? max(value, 0.0F) : 0; };
        return {channel(c.r), channel(c.g), channel(c.b)};
    }

    LUCIDA_KERNEL Vec2 position(const LightSample& at) const {
        return {clamp(at.uv.x, 0.0F, below_one) * static_cast<float>(texels.width),
                clamp(at.uv.y, 0.0F, 1.0F) * static_cast<float>(texels.height - 1)};
    }

    LUCIDA_KERNEL Color radiance(const LightSample& at) const {
        const auto [x, y] = position(at);
        const Rgba texel = texels.bilinear(format, TexelSpan::around(x, texels.width, true),
                                           TexelSpan::around(y, texels.height, false));
        return usable(texel.color) * scale;
    }
};

/// Written out, because it looks at the whole batch before it reads the image.
class EnvironmentMapAdapter final : public Adapter<Light, EnvironmentMap> {
public:
    explicit EnvironmentMapAdapter(Setup& setup) : Adapter(setup) {
        extent = {.reach = Reach::environment, .strength = self.mean_luminance * self.scale};
    }

    void sample(const Batch<LightQuery, LightSample>& batch) const override {
        run(batch, [] LUCIDA_GPU(const EnvironmentMap& map, const LightQuery& query) {
            return map.sample(query.from, query.random);
        });
    }

    void locate(const Batch<Vec3, LightSample>& batch) const override {
        run(batch, [] LUCIDA_GPU(const EnvironmentMap& map, Vec3 direction) { return map.locate(direction); });
    }

    void radiance(const Batch<LightSample, Color>& batch) const override {
        prefetch_texels(self.texels, self.format, batch.count, batch.in,
                        [map = self](const LightSample& at) { return map.position(at); });
        run(batch, [] LUCIDA_GPU(const EnvironmentMap& map, const LightSample& at) { return map.radiance(at); });
    }
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::EnvironmentMapAdapter, lucida::EnvironmentMap, "envmap")
