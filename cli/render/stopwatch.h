#pragma once

#include <chrono>
#include <limits>

namespace lucida::cli {

inline constexpr double forever = std::numeric_limits<double>::infinity();

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }

private:
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

}  // namespace lucida::cli
