#include <lucida/texel_prefetch.h>
#include <lucida/texture.h>

namespace lucida {

struct BitmapTexture {
    enum class Filter { bilinear, nearest };
    enum class Wrap { repeat, mirror, clamp };
    enum class Storage { automatic, variant, half };

    std::string_view filename;
    Filter filter = Filter::bilinear;
    Wrap wrap = Wrap::repeat;
    Flag raw = false;
    Affine to_uv;
    Flag accel = true;
    Storage storage = Storage::automatic;

    Texels texels;
    Flag transparent = false;
    int layout = 0;  ///< The filter and the texel format in one number.
    using Cases = lucida::Cases<&BitmapTexture::layout, 2 * texel_formats>;

    static void describe(Description<BitmapTexture>& about) {
        about.summary("An image file, with its top left corner at uv (0, 0).");
        about.path(&BitmapTexture::filename, "filename", "The image");
        about.one_of(&BitmapTexture::filter, "filter_type", {"bilinear", "nearest"},
                     "Blend pixels, or keep them sharp");
        about.one_of(&BitmapTexture::wrap, "wrap_mode", {"repeat", "mirror", "clamp"}, "What lies beyond the edges");
        about.value(&BitmapTexture::raw, "raw", "Take the stored numbers as they are, as for normal and height maps");
        about.value(&BitmapTexture::to_uv, "to_uv", "Maps the surface's uv to the image's");
        about.value(&BitmapTexture::accel, "accel", "Has no effect");
        about.one_of(&BitmapTexture::storage, "format", {"auto", "variant", "fp16"}, "Has no effect");
    }

    void prepare(Setup& setup) {
        const Bitmap& image = setup.bitmap(filename);
        texels = Texels::of(image);
        transparent = image.has_alpha;
        layout = static_cast<int>(filter) * texel_formats + static_cast<int>(Texels::format_of(image, raw));
    }

    /// A few thousand pixels will do, except to say that an image is black.
    Color average() const {
        const Color estimate = average_of_every(texels.width * texels.height / 4000 | 1);
        return is_black(estimate) ? average_of_every(1) : estimate;
    }

    Color average_of_every(int step) const {
        Color sum;
        int count = 0;
        for (int i = 0; i < texels.width * texels.height; i += step, ++count) {
            const Color texel = texels.at(format(), i).color;
            if (is_finite(texel)) sum += texel;
        }
        return sum / static_cast<float>(count);
    }

    LUCIDA_KERNEL TexelFormat format() const { return static_cast<TexelFormat>(layout % texel_formats); }

    /// In [0, count], also for NaN.
    LUCIDA_KERNEL float wrapped(float t, int count) const {
        const float mirrored = 1 - abs(1 - 2 * fract(t / 2));
        const float inside = wrap == Wrap::repeat ? fract(t) : wrap == Wrap::mirror ? mirrored : t;
        return clamp(inside, 0.0F, 1.0F) * static_cast<float>(count);
    }

    /// In pixels from the top left corner.
    LUCIDA_KERNEL Vec2 position(const TexturePoint& at) const {
        const Vec3 uv = to_uv.point({at.uv.x, at.uv.y, 0});
        return {wrapped(uv.x, texels.width), wrapped(uv.y, texels.height)};
    }

    LUCIDA_KERNEL Rgba evaluate(const TexturePoint& at) const {
        const auto [x, y] = position(at);
        if (layout >= texel_formats) {
            const int row = min(static_cast<int>(y), texels.height - 1);
            return texels.at(format(), row * texels.width + min(static_cast<int>(x), texels.width - 1));
        }
        return texels.bilinear(format(), TexelSpan::around(x - 0.5F, texels.width, wrap == Wrap::repeat),
                               TexelSpan::around(y - 0.5F, texels.height, wrap == Wrap::repeat));
    }
};

/// Written out, because it looks at the whole batch before it reads any of it.
class BitmapAdapter final : public Adapter<Texture, BitmapTexture> {
public:
    explicit BitmapAdapter(Setup& setup) : Adapter(setup) {
        average = self.average();
        has_alpha = self.transparent;
        aspect = static_cast<float>(self.texels.width) / static_cast<float>(self.texels.height);
    }

    void evaluate(const Batch<TexturePoint, Rgba>& batch) const override {
        prefetch_texels(self.texels, self.format(), batch.count, batch.in,
                        [image = self](const TexturePoint& at) { return image.position(at) - Vec2{0.5F, 0.5F}; });
        run(batch, [] LUCIDA_GPU(const BitmapTexture& image, const TexturePoint& at) { return image.evaluate(at); });
    }
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::BitmapAdapter, lucida::BitmapTexture, "bitmap")
