/// Reads a row of an array for each lane.
#pragma once

#include "trace/shuffle.h"

namespace lucida {

/// `size` rows of `out.width` words, which is one or a multiple of four.
void look_up(Scratch& scratch, int count, Columns indices, const Word* rows, std::size_t size, Columns out);

/// out[i] = table[indices[i]], which may be the same lanes. A short table is held in registers.
template <class T>
void look_up(Scratch& scratch, int count, Columns indices, const std::vector<T>& table, Lanes<T> out) {
    static_assert(words_in<T> == 1 || words_in<T> % 4 == 0);
    look_up(scratch, count, indices, words_of(table.front()), table.size(), out);
}

}  // namespace lucida
