#include "trace/shuffle.h"

#include "trace/transpose.h"

#include <algorithm>

namespace lucida {
namespace {

template <class Row>
HWY_INLINE void rows_to_columns(int count, const Row& row, Columns out) {
    for (int first = 0; first < padded(count); first += wide_lanes) {
        Word* const column = &out.word(Lane::at(first), 0);
        for (std::ptrdiff_t word = 0; word < out.width; word += 4) {
            const auto part = [&](int lane) { return row(first, lane) + word; };
            const std::array v = load_columns(part);
            for (int k = 0; k < 4; ++k) hn::Store(v[k], wide_words, column + (word + k) * block_size);
        }
    }
}

HWY_INLINE auto marks_at(Columns marks, int first, int count) {
    const WideWords words = hn::Load(wide_words, &marks.word(Lane::at(first), 0));
    return hn::AndNot(words == hn::Zero(wide_words), lanes_below(first, count));
}

enum class Move { gather, scatter };

template <Move Way, int Width>
void move_words(LaneList lanes, Columns in, Columns out) {
    const Columns listed = Way == Move::gather ? out : in;
    const Columns named = Way == Move::gather ? in : out;
    for (std::size_t first = 0; first < lanes.size(); first += block_size) {
        Word* next = &listed.word(Lane::at(static_cast<int>(first)), 0);
        for (const int lane : lanes.subspan(first, std::min<std::size_t>(block_size, lanes.size() - first))) {
            Word* const far = &named.word(Lane::at(lane), 0);
#pragma GCC unroll 8
            for (int word = 0; word < Width * block_size; word += block_size)
                Way == Move::gather ? next[word] = far[word] : far[word] = next[word];
            ++next;
        }
    }
}

/// A loop over a lane's words would take twice the steps that moving them does.
template <Move Way>
void move_lanes(LaneList lanes, Columns in, Columns out) {
    static constexpr std::array by_width{move_words<Way, 1>, move_words<Way, 2>, move_words<Way, 3>,
                                         move_words<Way, 4>, move_words<Way, 5>, move_words<Way, 6>,
                                         move_words<Way, 7>, move_words<Way, 8>};
    for (int word = 0; word < in.width; word += static_cast<int>(by_width.size())) {
        by_width[std::min(in.width - word, std::ssize(by_width)) - 1](lanes, {&in.word({}, word), in.stride},
                                                                      {&out.word({}, word), out.stride});
    }
}

}  // namespace

void gather_rows(int count, const Word** rows, Columns out) {
    for (int i = count; i < padded(count); ++i) rows[i] = rows[0];
    const hn::CappedTag<std::uintptr_t, block_size> addresses;
    for (int first = 0; first < count; first += block_size) {
        const Word** const some = rows + first;
        const auto* const numbers = reinterpret_cast<const std::uintptr_t*>(some);
        auto apart = hn::Zero(addresses);
        for (std::size_t k = 0; k < block_size; k += hn::MaxLanes(addresses))
            apart |= hn::LoadU(addresses, numbers + k) ^ hn::Set(addresses, reinterpret_cast<std::uintptr_t>(some[0]));
        const Columns block{&out.word(Lane::at(first), 0), out.stride, out.width};
        // As where a pixel's camera rays all hit one triangle.
        if (hn::AllTrue(addresses, apart == hn::Zero(addresses))) {
            broadcast_row(block_size, some[0], block);
        } else {
            rows_to_columns(block_size, [some](int start, int lane) { return (some + start)[lane]; }, block);
        }
    }
}

void load_rows(int count, const Word* first, std::ptrdiff_t stride, Columns out) {
    rows_to_columns(count, [=](int start, int lane) { return first + start * stride + lane * stride; }, out);
}

void store_rows(int count, Columns in, Word* first, std::ptrdiff_t stride) {
    for (int start = 0; start < padded(count); start += wide_lanes) {
        const Word* const column = &in.word(Lane::at(start), 0);
        for (std::ptrdiff_t word = 0; word < in.width; word += 4) {
            std::array<WideWords, 4> v;
            for (int k = 0; k < 4; ++k) v[k] = hn::Load(wide_words, column + (word + k) * block_size);
            transpose(v);
            const auto part = [&](int lane) { return first + start * stride + word + lane * stride; };
            for (int k = 0; k < 4; ++k) store_quarters(wide_words, v[k], part, k);
        }
    }
}

void broadcast_row(int count, const Word* row, Columns out) {
    const std::ptrdiff_t width = out.width;
    for (int first = 0; first < padded(count); first += wide_lanes) {
        Word* const column = &out.word(Lane::at(first), 0);
        for (std::ptrdiff_t word = 0; word < width; ++word)
            hn::Store(hn::Set(wide_words, row[word]), wide_words, column + word * block_size);
    }
}

Columns same_row(Scratch& scratch, const Word* row, int width) {
    const Columns block = scratch.columns(block_size, width);
    broadcast_row(block_size, row, block);
    return {block.data, 0, width};
}

void gather_lanes(LaneList lanes, Columns in, Columns out) { move_lanes<Move::gather>(lanes, in, out); }
void scatter_lanes(LaneList lanes, Columns in, Columns out) { move_lanes<Move::scatter>(lanes, in, out); }

bool all_equal(int count, Columns values) {
    for (int first = 0; first < count; first += wide_lanes) {
        const auto same =
            hn::Load(wide_words, &values.word(Lane::at(first), 0)) == hn::Set(wide_words, values.word({}, 0));
        if (!hn::AllFalse(wide_words, hn::AndNot(same, lanes_below(first, count)))) return false;
    }
    return true;
}

LaneList marked_lanes(Scratch& scratch, int count, Columns marks) {
    Word* const list = scratch.array<Word>(count);
    std::size_t size = 0;
    for (int first = 0; first < count; first += wide_lanes) {
        const auto marked = marks_at(marks, first, count);
        append(wide_words, lane_numbers(first), marked, list + size);
        size += count_of(wide_words, marked);
    }
    return {reinterpret_cast<const int*>(list), size};
}

int compact_lanes(int count, Columns marks, std::initializer_list<Columns> arrays) {
    const WideWords numbers = hn::Iota(wide_words, 0);
    int kept = 0;
    for (int first = 0; first < count; first += wide_lanes) {
        const auto marked = marks_at(marks, first, count);
        const int filled = kept % wide_lanes;
        const int start = kept - filled;
        kept += count_of(wide_words, marked);
        if (kept == first + wide_lanes || hn::AllFalse(wide_words, marked)) continue;

        // One permutation both tops up the vector being filled and begins the next.
        const WideWords turn = (numbers - hn::Set(wide_words, filled)) & hn::Set(wide_words, wide_lanes - 1);
        const auto order = hn::IndicesFromVec(wide_words, hn::TableLookupLanes(compress(wide_words, numbers, marked),
                                                                               hn::IndicesFromVec(wide_words, turn)));
        const auto old = lanes_below(0, filled);
        const int next = std::min(start + wide_lanes, first);
        for (const Columns& array : arrays) {
            const Word* const from = &array.word(Lane::at(first), 0);
            Word* const to = &array.word(Lane::at(start), 0);
            Word* const overflow = &array.word(Lane::at(next), 0);
            const std::ptrdiff_t end = array.width * block_size;
#pragma GCC unroll 4
            for (std::ptrdiff_t word = 0; word < end; word += block_size) {
                const WideWords moved = hn::TableLookupLanes(hn::Load(wide_words, from + word), order);
                const WideWords merged = hn::IfThenElse(old, hn::Load(wide_words, to + word), moved);
                hn::Store(moved, wide_words, overflow + word);
                hn::Store(merged, wide_words, to + word);
            }
        }
    }
    return kept;
}

std::span<const LaneList> partition(Scratch& scratch, int count, uint32_t* keys) {
    auto* const lists = scratch.array<LaneList>(count);
    Word* sorted = scratch.array<Word>(count);
    Word* const waiting = scratch.array<Word>(count);
    for (int first = 0; first < count; first += wide_lanes) hn::Store(lane_numbers(first), wide_words, waiting + first);

    std::size_t list_count = 0;
    while (count > 0) {
        const Word key = keys[0];
        int taken = 0;
        int left = 0;
        for (int first = 0; first < count; first += wide_lanes) {
            const WideWords some_keys = hn::LoadU(wide_words, keys + first);
            const WideWords lanes = hn::Load(wide_words, waiting + first);
            const auto same = some_keys == hn::Set(wide_words, key);
            const auto take = hn::And(same, lanes_below(first, count));
            const auto leave = hn::AndNot(same, lanes_below(first, count));
            append(wide_words, lanes, take, sorted + taken);
            append(wide_words, lanes, leave, waiting + left);
            append(wide_words, some_keys, leave, keys + left);
            taken += count_of(wide_words, take);
            left += count_of(wide_words, leave);
        }
        if (key != 0) lists[list_count++] = {reinterpret_cast<const int*>(sorted), static_cast<std::size_t>(taken)};
        sorted += taken;
        count = left;
    }
    return {lists, list_count};
}

}  // namespace lucida
