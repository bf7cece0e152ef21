/// Moves words between lanes, and between lanes and rows (structs that lie whole in memory).
#pragma once

#include "trace/memory.h"

namespace lucida {

/// A list of lane numbers.
using LaneList = std::span<const int>;

template <class T>
const Word* words_of(const T& row) {
    return reinterpret_cast<const Word*>(&row);
}

/// Lays `rows[i]` into lane i. `out.width` is a multiple of four. Fills `rows` up to a whole block first.
void gather_rows(int count, const Word** rows, Columns out);
/// The same for rows that lie `stride` words apart, and its reverse; both cover whole blocks.
void load_rows(int count, const Word* first, std::ptrdiff_t stride, Columns out);
void store_rows(int count, Columns in, Word* first, std::ptrdiff_t stride);
void broadcast_row(int count, const Word* row, Columns out);

/// A row in any number of lanes, for reading: all blocks are the same one.
Columns same_row(Scratch& scratch, const Word* row, int width);

template <class T>
Lanes<T> same_in_all(Scratch& scratch, const T& value) {
    return {same_row(scratch, words_of(value), words_in<T>)};
}

/// out[i] = in[lanes[i]], and out[lanes[i]] = in[i].
void gather_lanes(LaneList lanes, Columns in, Columns out);
void scatter_lanes(LaneList lanes, Columns in, Columns out);

template <class T>
Lanes<T> gathered(Scratch& scratch, LaneList lanes, Lanes<T> in) {
    const Lanes<T> out = scratch.lanes<T>(static_cast<int>(lanes.size()));
    gather_lanes(lanes, in, out);
    return out;
}

/// The listed ones of a plain array of `count`: the array itself, if those are all.
template <class T>
T* picked(Scratch& scratch, LaneList lanes, int count, T* all) {
    if (std::ssize(lanes) == count) return all;
    auto* const some = scratch.array<std::remove_const_t<T>>(lanes.size());
    for (std::size_t k = 0; k < lanes.size(); ++k) some[k] = all[lanes[k]];
    return some;
}

/// Whether the first word is the same in all lanes.
bool all_equal(int count, Columns values);
/// The lanes whose first word is not zero.
LaneList marked_lanes(Scratch& scratch, int count, Columns marks);
/// Moves the marked lanes to the front of each array, in order, and counts them.
int compact_lanes(int count, Columns marks, std::initializer_list<Columns> arrays);

/// Sorts the numbers below `count` into lists of equal key, leaving out key zero. Overwrites `keys`.
std::span<const LaneList> partition(Scratch& scratch, int count, uint32_t* keys);

}  // namespace lucida
