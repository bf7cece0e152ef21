extern "C" int defined_nowhere();
extern "C" [[gnu::visibility("default")]] int lucida_plugin() { return defined_nowhere(); }
