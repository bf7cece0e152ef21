/// Files that hold a render's sums: checkpoints, and the parts that shards make. Both have one format.
#pragma once

#include <lucida/render/accumulation.h>

#include <optional>

namespace lucida {

/// All that an image depends on but its count of samples, by names that suit a message. Digests begin with #.
using Fingerprint = std::map<std::string, std::string>;

/// The first thing that differs, such as "the seed is 2 but was 1".
std::optional<std::string> difference(const Fingerprint& now, const Fingerprint& before);
/// Sixteen hexadecimal digits.
std::string digest(const Fingerprint& fingerprint);

/// One of several processes that take tiles or frames in turn.
struct Shard {
    int number = 1;
    int count = 1;

    bool takes(std::int64_t position) const { return position % count == number - 1; }
    std::vector<int> tiles_of(const Accumulation& sums) const;

    friend bool operator==(const Shard&, const Shard&) = default;
};

enum class Ending { complete, time_limit, interrupted };

struct CheckpointLabel {
    Fingerprint fingerprint{};
    Shard shard{};
    int samples = 0;  ///< As asked for.
    Ending ending = Ending::interrupted;
};

/// Adds a checkpoint to the end of `file`, which is empty or holds an image. Throws std::runtime_error.
void append_checkpoint(const std::filesystem::path& file, const CheckpointLabel& label, const Accumulation& sums);

/// These throw std::runtime_error, with the file's name and the reason.
class CheckpointReader {
public:
    /// Checks the whole file for damage.
    explicit CheckpointReader(std::filesystem::path checkpoint);

    /// `sums` must have the same layout.
    void add_to(Accumulation& sums) const;

    std::filesystem::path file;
    CheckpointLabel label;
    int most_samples = 0;  ///< That any pixel has.
    FilmLayout layout;
    std::map<std::string, std::string> metadata;

private:
    void read_head();

    std::streamoff sums_start = 0;
};

}  // namespace lucida
