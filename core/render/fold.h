/// Adding finished work to the sums of its tile.
#pragma once

#include "render/work.h"

namespace lucida {

/// How many pixels about a sample the filter reaches.
int apron_of(const Filter& filter);

/// The caller holds the tile's lock.
void fold(const Work& work, const View& view, Scratch& scratch, const Accumulation& sums, const Tile& tile);

/// Takes the work's samples into the mean and the squared deviations of each pixel of `square`.
void add_moments(const Work& work, const Region& square, Color* moments);

void add_splats(const Work& work, const View& view, Scratch& scratch, SplatSums& splats);

}  // namespace lucida
