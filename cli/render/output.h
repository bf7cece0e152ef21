/// The last steps from a render's sums to a file, which `render` and `merge` share.
#pragma once

#include "command.h"

#include <lucida/render/checkpoint.h>

#include <stop_token>

namespace lucida::cli {

using Metadata = std::map<std::string, std::string>;

struct OutputSettings {
    std::filesystem::path file;
    /// Those of "lucida:exposure" and "lucida:tone_map" that were given. As metadata they travel from shards to merge.
    Metadata display;

    void declare(Arguments& arguments, Count file_count);
};

std::string_view name_of(Ending ending);

/// Whether a file of this name holds extra outputs.
bool holds_layers(const std::filesystem::path& file);
/// Those that are to reach the file, unlike a denoiser's guides.
bool has_layers(const FilmLayout& layout);
bool needs_denoising(const FilmLayout& layout);

/// Throws if `output` is the same file as `input`.
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input);

/// Denoises, unless the render was interrupted. Returns false, with nothing written, if `stop` cut that short.
bool write_result(Registry& registry, const std::filesystem::path& file, const Accumulation& sums, Ending ending,
                  const std::stop_token& stop = {});

void write_checkpoint(const std::filesystem::path& file, const CheckpointLabel& label, const Accumulation& sums);

/// Whether a shard's file of this name begins with a picture of its tiles, so that its extension tells the truth.
bool part_is_picture(const std::filesystem::path& file);
void write_part(Registry& registry, const std::filesystem::path& file, const CheckpointLabel& label,
                const Accumulation& sums);

}  // namespace lucida::cli
