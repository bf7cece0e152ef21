#include <lucida/film.h>

#include <string>

namespace lucida {

struct HdrFilmParameters {
    enum class PixelFormat { rgb, rgba, luminance, luminance_alpha };
    enum class FileFormat { openexr, exr, rgbe, pfm };
    enum class ComponentFormat { float16, float32, uint32 };

    int width = 768;
    int height = 576;
    int crop_offset_x = 0;
    int crop_offset_y = 0;
    int crop_width = 0;
    int crop_height = 0;
    PixelFormat pixel_format = PixelFormat::rgb;
    FileFormat file_format = FileFormat::openexr;
    ComponentFormat component_format = ComponentFormat::float16;
    Flag sample_border;
    Flag compensate;
    Flag banner;
    Ref<Filter> filter;

    static void describe(Description<HdrFilmParameters>& about) {
        using Self = HdrFilmParameters;
        about.summary("The image's size, channels and filter.");
        about.value(&Self::width, "width", "In pixels").at_least(1);
        about.value(&Self::height, "height", "In pixels").at_least(1);
        about.value(&Self::crop_offset_x, "crop_offset_x", "The first column to render").at_least(0);
        about.value(&Self::crop_offset_y, "crop_offset_y", "The first row to render").at_least(0);
        about.value(&Self::crop_width, "crop_width", "Columns to render; 0 means all the rest").at_least(0);
        about.value(&Self::crop_height, "crop_height", "Rows to render; 0 means all the rest").at_least(0);
        about.one_of(&Self::pixel_format, "pixel_format", {"rgb", "rgba", "luminance", "luminance_alpha"},
                     "The channels that are saved");
        about.one_of(&Self::file_format, "file_format", {"openexr", "exr", "rgbe", "pfm"},
                     "Has no effect: the output's name decides");
        about.one_of(&Self::component_format, "component_format", {"float16", "float32", "uint32"},
                     "Has no effect: the output's format decides");
        about.value(&Self::sample_border, "sample_border", "Has no effect");
        about.value(&Self::compensate, "compensate", "Has no effect");
        about.value(&Self::banner, "banner", "Has no effect");
        about.nested(&Self::filter, "rfilter", "How samples spread over pixels; Gaussian if not given").any_name();
    }
};

class HdrFilm final : public Film {
public:
    explicit HdrFilm(Setup& setup) {
        using enum HdrFilmParameters::PixelFormat;
        const auto given = configured<HdrFilmParameters>(setup, texture_slots);
        width = given.width;
        height = given.height;
        crop = {given.crop_offset_x, given.crop_offset_y,
                extent(setup, "crop_width", given.crop_offset_x, given.crop_width, width),
                extent(setup, "crop_height", given.crop_offset_y, given.crop_height, height)};
        has_alpha = given.pixel_format == rgba || given.pixel_format == luminance_alpha;
        is_grey = given.pixel_format == luminance || given.pixel_format == luminance_alpha;
        filter = given.filter;
    }

private:
    int extent(const Setup& setup, std::string_view parameter, int offset, int wanted, int whole) const {
        if (offset >= whole || wanted > whole - offset) {
            setup.fail(parameter, "the crop window reaches outside the film of " + std::to_string(width) + " x " +
                                      std::to_string(height) + " pixels");
        }
        return wanted > 0 ? wanted : whole - offset;
    }
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::HdrFilm, lucida::HdrFilmParameters, "hdrfilm")
