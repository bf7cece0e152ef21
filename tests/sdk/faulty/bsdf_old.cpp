#include <lucida/plugin/adapter.h>

extern "C" [[gnu::visibility("default")]] const lucida::PluginEntry lucida_plugin{lucida::abi_version + 1000};
