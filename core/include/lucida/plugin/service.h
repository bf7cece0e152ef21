/// Plugins that serve the program and stand in no scene: image formats, importers, denoisers and clusters.
#pragma once

#include <lucida/plugin/adapter.h>
#include <lucida/plugin/registry.h>

namespace lucida {

/// Throws PluginError.
std::unique_ptr<Object> make_service(Registry& registry, Kind kind, std::string_view type);

template <class Interface>
std::unique_ptr<Interface> make_service(Registry& registry, std::string_view type) {
    return std::unique_ptr<Interface>(static_cast<Interface*>(make_service(registry, Interface::kind, type).release()));
}

/// Whether the library of such a plugin was found. Opens nothing.
bool has_service(const Registry& registry, Kind kind, std::string_view type);

template <class T>
void declare_service(Declaration& declaration, std::string_view type, std::string_view summary) {
    declaration.kind = T::kind;
    declaration.type = type;
    declaration.summary = summary;
    declaration.create = [](Setup& /*setup*/) -> Object* { return new T; };
}

}  // namespace lucida

/// The entry point of a library whose T implements one of those interfaces, and has no parameters.
#define LUCIDA_SERVICE(T, type, summary)                                                 \
    extern "C" [[gnu::visibility("default")]] const ::lucida::PluginEntry lucida_plugin{ \
        ::lucida::abi_version,                                                           \
        [](::lucida::Declaration& declaration) { ::lucida::declare_service<T>(declaration, type, summary); }};
