#include <stdexcept>

[[gnu::constructor]] static void start() { throw std::runtime_error("planted in a static constructor"); }
