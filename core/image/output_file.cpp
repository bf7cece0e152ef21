#include <lucida/render/output_file.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

namespace lucida {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_system_error(int code = errno) {
    throw std::runtime_error(std::generic_category().message(code != 0 ? code : EIO));
}

/// The hidden file that will become `target`. Its name is always the same, so what a killed process left behind is
/// taken over by the next. A lock keeps two living writers apart.
class Draft {
public:
    explicit Draft(const fs::path& file)
        : target(fs::weakly_canonical(fs::absolute(file))),
          path(target.parent_path() / (".partial." + file.filename().string())) {
        if (fs::exists(target)) {
            if (!fs::is_regular_file(target)) throw std::runtime_error("it is not a regular file");
            if (access(target.c_str(), W_OK) != 0) throw_system_error();
        }
        while (!lock()) close(descriptor);
        std::ignore = ftruncate(descriptor, 0);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        if (!published) unlink(path.c_str());
        close(descriptor);
    }

    void publish() {
        if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(descriptor, old.st_mode);
        if (fdatasync(descriptor) != 0 || rename(path.c_str(), target.c_str()) != 0) throw_system_error();
        published = true;
    }

    const fs::path target;
    const fs::path path;

private:
    /// False if the writer before us moved the file away while we waited.
    bool lock() {
        descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0) throw_system_error();
        if (flock(descriptor, LOCK_EX) != 0) return true;  // Some cluster file systems have no locks.
        struct stat held{};
        struct stat named{};
        return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
    }

    int descriptor = -1;
    bool published = false;
};

void with_draft(const fs::path& file, const std::function<void(Draft&)>& work) {
    try {
        Draft draft(file);
        work(draft);
    } catch (const std::exception& error) {
        throw std::runtime_error("cannot write " + file.string() + ": " + error.what());
    }
}

}  // namespace

void replace_file(const fs::path& file, const std::function<void(const fs::path&)>& write) {
    with_draft(file, [&](Draft& draft) {
        write(draft.path);
        draft.publish();
    });
}

void check_replaceable(const fs::path& file) {
    with_draft(file, [](Draft& /*draft*/) {});
}

void write_stream(const fs::path& file, const std::function<void(std::ofstream&)>& write, std::ios::openmode mode) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary | mode);
    if (stream) write(stream);
    if (stream) stream.close();
    if (!stream) throw_system_error();
}

}  // namespace lucida
