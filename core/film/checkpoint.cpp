/// The format: a signature, the version, the label, the layout, the metadata and the sums; then a digest of all
/// that, and the offset of the signature in the file.

#include <lucida/render/binary.h>
#include <lucida/render/checkpoint.h>
#include <lucida/render/output_file.h>

#include "film/digest.h"

#include <fmt/core.h>

#include <fstream>

namespace lucida {
namespace {

constexpr std::string_view signature = "Lucida sums\n";
/// Raised whenever the format changes, or the picture that a scene converges to.
constexpr uint32_t format_version = 1;
constexpr std::streamoff footer_bytes = 2 * sizeof(uint64_t);

/// Passes all fields of a fixed size to `visit`.
template <class Label, class Layout, class Visit>
void visit_fields(Label& label, Layout& film, const Visit& visit) {
    visit(label.shard, label.samples, label.ending, film.size, film.crop, film.tile_size, film.apron, film.has_alpha,
          film.is_grey, film.has_splats, film.has_moments);
}

bool is_possible(const CheckpointLabel& label, const FilmLayout& film) {
    const auto within = [](int start, int length, int whole) {
        return whole > 0 && whole <= 1 << 16 && start >= 0 && length > 0 && length <= whole - start;
    };
    return label.shard.number >= 1 && label.shard.number <= label.shard.count && label.ending >= Ending::complete &&
           label.ending <= Ending::interrupted && film.tile_size >= 8 && film.tile_size <= 256 && film.apron >= 0 &&
           film.apron <= widest_apron && within(film.crop.x, film.crop.width, film.size.width) &&
           within(film.crop.y, film.crop.height, film.size.height);
}

bool has_signature_at(std::istream& stream, std::streamoff offset) {
    std::string found(signature.size(), '\0');
    stream.clear();
    return stream.seekg(offset).read(found.data(), std::ssize(found)) && found == signature;
}

template <class Read>
void reading(const std::filesystem::path& file, const Read& read) {
    try {
        read();
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
    }
}

}  // namespace

std::optional<std::string> difference(const Fingerprint& now, const Fingerprint& before) {
    for (const auto& [name, value] : now) {
        const auto old = before.find(name);
        if (old == before.end() || old->second == value) continue;
        if (value.starts_with('#')) return name + " has changed";
        return fmt::format("{} is {} but was {}", name, value, old->second);
    }
    return now == before ? std::nullopt : std::optional("the scene uses other files");
}

std::string digest(const Fingerprint& fingerprint) {
    std::string all;
    for (const auto& [name, value] : fingerprint) all.append(name).append(1, '\0').append(value).append(1, '\0');
    return fmt::format("{:016x}", digest_of(all));
}

std::vector<int> Shard::tiles_of(const Accumulation& sums) const {
    std::vector<int> taken;
    for (const Tile& tile : sums.tiles) {
        if (takes(tile.index)) taken.push_back(tile.index);
    }
    return taken;
}

void append_checkpoint(const std::filesystem::path& file, const CheckpointLabel& label, const Accumulation& sums) {
    const uint64_t start = std::filesystem::file_size(file);
    const auto write = [&](std::ofstream& stream) {
        put(stream << signature, format_version, sums.most_samples());
        visit_fields(label, sums.layout, [&](const auto&... fields) { put(stream, fields...); });
        put(stream, static_cast<uint32_t>(sums.layout.layers.size()));
        for (const Layer& layer : sums.layout.layers) {
            put_text(stream, layer.name);
            put(stream, layer.output);
        }
        put_map(stream, label.fingerprint);
        put_map(stream, sums.metadata);
        sums.write(stream, label.shard.tiles_of(sums), true);
        if (!stream.flush()) return;
        const auto written = digest_of_file(file, start, std::filesystem::file_size(file) - start);
        if (!written) throw std::runtime_error("it cannot be read back");
        put(stream, *written, start);
    };
    write_stream(file, write, std::ios::app);
}

CheckpointReader::CheckpointReader(std::filesystem::path checkpoint) : file(std::move(checkpoint)) {
    reading(file, [&] { read_head(); });
}

void CheckpointReader::read_head() {
    std::error_code error;
    const auto end = static_cast<std::streamoff>(std::filesystem::file_size(file, error)) - footer_bytes;
    if (error) throw std::runtime_error(error.message());
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error(std::generic_category().message(errno));
    uint64_t recorded = 0;
    std::streamoff start = 0;
    if (end > 0) get(stream.seekg(end), recorded, start);
    if (start < 0 || start >= end || !has_signature_at(stream, start)) {
        require_intact(!has_signature_at(stream, 0));
        throw std::runtime_error("it is no checkpoint or part of Lucida's, or is damaged or cut short");
    }
    if (const auto version = get<uint32_t>(stream); version != format_version) {
        throw std::runtime_error(
            fmt::format("its format has version {}, and this program reads version {}", version, format_version));
    }
    require_intact(digest_of_file(file, start, end - start) == recorded);

    get(stream, most_samples);
    visit_fields(label, layout, [&](auto&... fields) { get(stream, fields...); });
    require_intact(is_possible(label, layout));
    for (auto left = get<uint32_t>(stream); left > 0; --left) {
        const Layer& layer = layout.layers.emplace_back(Layer{get_text(stream), get<Output>(stream)});
        require_intact(layer.output >= Output::albedo && layer.output <= Output::primitive_id &&
                       (layer.output != Output::variance || layout.has_moments));
    }
    label.fingerprint = get_map(stream);
    // Files from 0.1.0 have it. Samples from any version add up to the same picture.
    label.fingerprint.erase("Lucida's version");
    metadata = get_map(stream);
    sums_start = stream.tellg();
}

void CheckpointReader::add_to(Accumulation& sums) const {
    reading(file, [&] {
        if (layout != sums.layout) throw std::runtime_error("its film is laid out in another way");
        std::ifstream stream(file, std::ios::binary);
        sums.read(stream.seekg(sums_start));
    });
}

}  // namespace lucida
