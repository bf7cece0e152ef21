/// Adding finished work to the sums of its tile.
#pragma once

#include "render/work.h"

namespace lucida {

/// How many pixels about a sample the filter reaches.
int apron_of(const Filter& filter);

enum class LastBlock {
    whole,
    cut_short,  ///< It can be taken back, to be rendered again with more samples.
};

/// `work` begins at the tile's settled samples. The caller holds the tile's lock.
void fold(const Work& work, LastBlock last, const View& view, Scratch& scratch, Accumulation& sums, Tile& tile);

/// Takes the work's samples into the mean and the squared deviations of each pixel of `square`.
void add_moments(const Work& work, const Region& square, Color* moments);

void add_splats(const Work& work, const View& view, Scratch& scratch, SplatSums& splats);

}  // namespace lucida
