/// The entry point for one geometry parser, which LUCIDA_PARSER names.
#include "parser_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    lucida::checks::LUCIDA_PARSER({reinterpret_cast<const char*>(data), size});
    return 0;
}
