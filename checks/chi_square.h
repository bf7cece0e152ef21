/// Pearson's test of whether sampled directions follow the density that is claimed for them.
#pragma once

#include "trial.h"

namespace lucida::checks {

/// Over solid angle, for each of the directions.
using Density = std::function<std::vector<float>(const std::vector<Vec3>&)>;

/// `directions` came of `draws` attempts, some of which may have given none. Throws Fault, which begins with
/// `situation`, where chance would explain the difference less than once in a million times.
void require_density(const std::vector<Vec3>& directions, int draws, const Density& density,
                     const std::string& situation);

/// The value that a chi-square statistic exceeds about once in a million times.
double chi_square_limit(int degrees_of_freedom);

}  // namespace lucida::checks
