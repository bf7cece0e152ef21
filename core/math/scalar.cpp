#include <lucida/math/scalar.h>

const lucida::uint32_t lucida::detail::hidden_zero = 0;
