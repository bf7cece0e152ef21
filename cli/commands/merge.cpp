#include "render/output.h"

#include <lucida/plugin/registry.h>

#include <fmt/format.h>

namespace lucida::cli {
namespace {

void check_alike(const CheckpointReader& part, const CheckpointReader& first) {
    const auto refuse = [&](std::string_view cause) {
        throw std::runtime_error(
            fmt::format("{} does not match {}: {}", part.file.string(), first.file.string(), cause));
    };
    if (const auto cause = difference(part.label.fingerprint, first.label.fingerprint)) refuse(*cause);
    if (part.label.samples != first.label.samples) {
        refuse(fmt::format("it has {} samples instead of {}", part.label.samples, first.label.samples));
    }
    if (part.label.shard.count != first.label.shard.count) {
        refuse(fmt::format("it is one of {} shards instead of {}", part.label.shard.count, first.label.shard.count));
    }
}

void check_whole(const std::vector<CheckpointReader>& parts) {
    const int count = parts.front().label.shard.count;
    std::map<int, std::string> files;
    for (const CheckpointReader& part : parts) {
        check_alike(part, parts.front());
        const int shard = part.label.shard.number;
        if (const auto [other, is_new] = files.emplace(shard, part.file.string()); !is_new) {
            throw std::runtime_error(
                fmt::format("shard {}/{} is repeated, in {} and {}", shard, count, other->second, part.file.string()));
        }
        if (part.label.ending == Ending::interrupted) {
            throw std::runtime_error(
                fmt::format("{} is incomplete: shard {}/{} was interrupted", part.file.string(), shard, count));
        }
    }
    constexpr std::size_t most_named = 20;
    std::vector<int> missing;
    for (int shard = 1; shard <= count && missing.size() < most_named; ++shard) {
        if (!files.contains(shard)) missing.push_back(shard);
    }
    if (missing.empty()) return;
    throw std::runtime_error(fmt::format("missing shards, of {}: {}{}", count, fmt::join(missing, ", "),
                                         count - files.size() > most_named ? " and more" : ""));
}

struct Merge {
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> plugin_folders;
    OutputSettings output;

    void declare(Arguments& arguments) {
        arguments.add(
            "PART", "", "What each `render --shard` wrote, in any order",
            [this](const std::string& file) { files.emplace_back(file); }, Count::several);
        arguments.plugin_folders(plugin_folders);
        output.declare(arguments, Count::required);
    }

    int run() const {
        Registry registry(plugin_folders);
        check_image_output(registry, output.file);
        std::vector<CheckpointReader> parts;
        for (const std::filesystem::path& file : files) {
            refuse_to_overwrite(output.file, file);
            parts.emplace_back(file);
        }
        check_whole(parts);

        Accumulation sums(parts.front().layout);
        Ending ending = Ending::complete;
        for (const CheckpointReader& part : parts) {
            part.add_to(sums);
            if (part.label.shard.number == 1) sums.metadata = part.metadata;
            ending = std::max(ending, part.label.ending);
        }
        for (const auto& [name, value] : output.display) sums.metadata[name] = value;
        if (has_layers(sums.layout) && !holds_layers(output.file)) warn("extra outputs reach only .exr files");
        write_result(registry, output.file, sums, ending);
        return 0;
    }
};

const Listed<Merge> listed{"merge", "Join the parts that shards rendered into one image"};

}  // namespace
}  // namespace lucida::cli
