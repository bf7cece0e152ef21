#include "vol_file.h"

#include <lucida/texels.h>
#include <lucida/volume.h>

#include <filesystem>
#include <fstream>

namespace lucida {

struct GridVolume {
    enum class Filter { trilinear, nearest };
    enum class Wrap { clamp, repeat, mirror };
    enum class Channels { grey, color };

    std::string_view filename;
    Affine to_world;
    Filter filter_type = Filter::trilinear;
    Wrap wrap_mode = Wrap::clamp;
    Flag use_grid_bbox = false;
    Flag raw = false;
    Flag accel = true;
    float max_value = 0;

    Channels channels = Channels::grey;
    using Cases = lucida::Cases<&GridVolume::channels, 2>;
    const float* values = nullptr;
    int size_x = 0;
    int size_y = 0;
    int size_z = 0;
    VolumeExtent known;

    static void describe(Description<GridVolume>& about) {
        about.summary("A grid of numbers or colours from a .vol file.");
        about.path(&GridVolume::filename, "filename", "The file to read");
        about.value(&GridVolume::to_world, "to_world", "Places the unit cube that the grid fills");
        about.one_of(&GridVolume::filter_type, "filter_type", {"trilinear", "nearest"}, "How cells blend");
        about.one_of(&GridVolume::wrap_mode, "wrap_mode", {"clamp", "repeat", "mirror"}, "What lies past the edges");
        about.value(&GridVolume::use_grid_bbox, "use_grid_bbox", "Fill the box in the file, in place of the unit cube");
        about.value(&GridVolume::raw, "raw", "Has no effect: values are always linear");
        about.value(&GridVolume::accel, "accel", "Has no effect");
        about.value(&GridVolume::max_value, "max_value", "Has no effect: the file's greatest value is used");
    }

    void prepare(Setup& setup) {
        const VolHeader header = load(setup);
        size_x = header.size[0];
        size_y = header.size[1];
        size_z = header.size[2];
        channels = header.channels == 1 ? Channels::grey : Channels::color;

        const Vec3 size = header.box.size();
        const Affine own{{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, header.box.low};
        known.box = Cuboid::placed(setup, Matrix::from(to_world) * Matrix::from(use_grid_bbox ? own : Affine{}));

        for (int z = 0; z < size_z; ++z) {
            Color sum;
            for (int index = 0; index < size_x * size_y; ++index) {
                const Color c = cell(z * size_x * size_y + index);
                known.maximum = {max(c.r, known.maximum.r), max(c.g, known.maximum.g), max(c.b, known.maximum.b)};
                sum += c;
            }
            known.average += sum / static_cast<float>(size_x * size_y * size_z);
        }
    }

    VolumeExtent extent() const { return known; }

    LUCIDA_KERNEL Color evaluate(Vec3 position) const {
        const Vec3 p = known.box.from_world.point(position);
        const TexelSpan x = span(p.x, size_x);
        const TexelSpan y = span(p.y, size_y);
        const TexelSpan z = span(p.z, size_z);
        const auto row = [&](int number) LUCIDA_LAMBDA {
            return lerp(cell(number * size_x + x.first), cell(number * size_x + x.second), x.share);
        };
        const auto slice = [&](int number) LUCIDA_LAMBDA {
            return lerp(row(number * size_y + y.first), row(number * size_y + y.second), y.share);
        };
        return lerp(slice(z.first), slice(z.second), z.share);
    }

private:
    VolHeader load(Setup& setup) {
        const std::filesystem::path path(filename);
        VolHeader header;
        try {
            std::ifstream file(path, std::ios::binary);
            header = read_vol_header(file, std::filesystem::file_size(path));
            const std::span<float> table = setup.allocate<float>(header.values());
            read_vol_values(file, header, table);
            values = table.data();
        } catch (const std::runtime_error& error) {
            setup.fail("filename", path.string() + ": " + error.what());
        }
        return header;
    }

    LUCIDA_KERNEL Color cell(int index) const {
        if (channels == Channels::grey) return values[index];
        return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
    }

    LUCIDA_KERNEL TexelSpan span(float u, int count) const {
        const bool repeats = wrap_mode == Wrap::repeat;
        const float wrapped = repeats ? fract(u) : wrap_mode == Wrap::mirror ? 1 - abs(2 * fract(u / 2) - 1) : u;
        const float position = clamp(wrapped, 0.0F, below_one) * static_cast<float>(count);
        return TexelSpan::around(filter_type == Filter::nearest ? floor(position) : position - 0.5F, count, repeats);
    }
};

}  // namespace lucida

LUCIDA_VOLUME(lucida::GridVolume, "gridvolume")
