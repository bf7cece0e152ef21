#include "plugin/library.h"

#include <lucida/plugin/adapter.h>

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>

namespace lucida {
namespace {

namespace fs = std::filesystem;

/// An open file descriptor.
struct Descriptor {
    int number;

    explicit Descriptor(int opened) : number(opened) {
        if (number < 0) throw std::system_error(errno, std::generic_category());
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number >= 0) close(number);
    }

    /// Names the process by its number, so that a debugger can open the path too.
    fs::path path() const { return fs::canonical("/proc/self") / "fd" / std::to_string(number); }
};

/// The loader would map the missing part of a short file, and crash there. The table of sections comes last.
void require_complete(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::system_error(errno, std::generic_category());
    ElfW(Ehdr) header{};
    stream.read(reinterpret_cast<char*>(&header), sizeof header);
    if (!stream || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize > fs::file_size(file)) {
        throw PluginError("it is not a complete shared library");
    }
}

/// Vtables and literals would die with the library, so it is never unloaded.
boost::dll::shared_library load(const fs::path& file) {
    const auto for_good = static_cast<boost::dll::load_mode::type>(RTLD_NODELETE);
    std::error_code failure;
    boost::dll::shared_library library(file, failure, boost::dll::load_mode::rtld_now | for_good);
    if (!failure) return library;

    const char* reported = dlerror();
    std::string cause = reported != nullptr ? reported : failure.message();
    if (const std::string name = file.string() + ": "; cause.starts_with(name)) cause.erase(0, name.size());
    if (cause.starts_with("undefined symbol")) cause += "; link what defines it, or rebuild against this Lucida";
    throw PluginError(cause);
}

/// A static constructor that throws or crashes ends the process that loads it.
void try_in_child(const fs::path& file) {
    const Descriptor messages(memfd_create("messages", MFD_CLOEXEC));
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category());
    if (child == 0) {
        dup2(messages.number, STDERR_FILENO);
        for (const int crash : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) std::signal(crash, [](int) { _exit(1); });
        // dlopen is declared not to throw, so a direct call gets no guard, and the child could run on as its parent.
        void* (*const volatile open)(const char*, int) = dlopen;
        [&]() noexcept { open(file.c_str(), RTLD_NOW); }();
        _exit(0);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (status == 0) return;

    std::string cause = "it crashes while it is loaded:";
    std::ifstream said(messages.path());
    for (std::string word; said >> word;) cause += ' ' + word;
    if (cause.ends_with(':')) cause.pop_back();
    throw PluginError(cause);
}

/// A child must not be forked while another thread is half way through the loader.
std::mutex loader;

boost::dll::shared_library load(const fs::path& file, Opening opening) {
    require_complete(file);
    if (opening == Opening::in_place) {
        const std::lock_guard lock(loader);
        return load(file);
    }

    Descriptor copy(memfd_create(file.filename().c_str(), MFD_CLOEXEC));
    const fs::path path = copy.path();
    fs::copy_file(file, path, fs::copy_options::overwrite_existing);
    require_complete(path);
    const std::lock_guard lock(loader);
    try_in_child(path);
    auto library = load(path);
    // The loader knows a library by its path, so this number must never be used again.
    copy.number = -1;
    return library;
}

/// The linker names the two ends of a file that it embeds after that file, which `lucida_add_plugin` calls "cuda".
std::span<const std::byte> cuda_code_in(const boost::dll::shared_library& library) {
    if (!library.has("_binary_cuda_start")) return {};
    return {&library.get<const std::byte>("_binary_cuda_start"), &library.get<const std::byte>("_binary_cuda_end")};
}

Declaration declaration_in(const boost::dll::shared_library& library) {
    if (!library.has("lucida_plugin")) {
        throw PluginError("it has no entry point; end its source with LUCIDA_MATERIAL or the macro of its kind");
    }
    const auto& entry = library.get<const PluginEntry>("lucida_plugin");
    if (entry.abi != abi_version) {
        throw PluginError(fmt::format("it was built for ABI version {}, and this Lucida has version {}; rebuild it",
                                      entry.abi, abi_version));
    }
    Declaration declaration;
    try {
        if (entry.declare != nullptr) entry.declare(declaration);
    } catch (const std::exception& error) {
        throw PluginError(fmt::format("its constructor or describe() threw: {}", error.what()));
    } catch (...) {
        throw PluginError("its constructor or describe() threw");
    }
    if (declaration.create == nullptr) throw PluginError("its entry point declares nothing");
    for (const Parameter& parameter : declaration.parameters) {
        if (declaration.find(parameter.name) != &parameter) {
            throw PluginError(fmt::format("it declares the parameter \"{}\" twice", parameter.name));
        }
    }
    return declaration;
}

}  // namespace

std::optional<PluginName> PluginName::of(const fs::path& library) {
    if (library.extension() != ".so") return {};
    const std::string stem = library.stem().string();
    for (std::size_t kind = 0; kind < kind_tags.size(); ++kind) {
        const std::string prefix = std::string(kind_tags[kind]) + '_';
        if (stem.size() > prefix.size() && stem.starts_with(prefix)) {
            return PluginName{static_cast<Kind>(kind), stem.substr(prefix.size())};
        }
    }
    return {};
}

std::string PluginName::text() const { return fmt::format("{} \"{}\"", tag_of(kind), type); }

Plugin open_library(const fs::path& file, const PluginName& name, Opening opening) {
    try {
        const auto library = load(file, opening);
        Plugin plugin{declaration_in(library), file, cuda_code_in(library)};
        const PluginName declared{plugin.declaration.kind, std::string(plugin.declaration.type)};
        if (declared != name) {
            throw PluginError(fmt::format("it declares the {}, so it must be named {}_{}.so", declared.text(),
                                          tag_of(declared.kind), declared.type));
        }
        return plugin;
    } catch (const std::exception& error) {
        throw PluginError(fmt::format("{}: cannot use this plugin: {}", file.string(), error.what()));
    }
}

const void* open_entry(const fs::path& file, const std::string& symbol) {
    return &load(file, Opening::in_place).get<const std::byte>(symbol);
}

const void* open_cuda_code(const Plugin& plugin) {
    Descriptor copy(memfd_create(plugin.library.filename().c_str(), MFD_CLOEXEC));
    std::ofstream(copy.path(), std::ios::binary)
        .write(reinterpret_cast<const char*>(plugin.cuda_code.data()), std::ssize(plugin.cuda_code));
    const void* const entry = open_entry(copy.path(), "lucida_plugin");
    copy.number = -1;
    return entry;
}

fs::path installed_plugins() {
    const fs::path folder = fs::canonical(boost::dll::this_line_location()).parent_path();
    const fs::path above = folder.parent_path();
    // A build of the core for a newer processor lies two folders further down.
    return (above.filename() == "glibc-hwcaps" ? above.parent_path() : folder) / "lucida";
}

}  // namespace lucida
