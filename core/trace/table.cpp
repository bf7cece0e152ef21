#include "trace/table.h"

#include "trace/simd.h"

#include <algorithm>

namespace lucida {
namespace {

/// Picks from `Vectors` vectors for each word, which hold the whole table.
template <int Vectors>
void permute(int count, Columns indices, Columns table, Columns out) {
    for (int first = 0; first < padded(count); first += wide_lanes) {
        const WideWords index = hn::Load(wide_words, &indices.word(Lane::at(first), 0));
        const auto order = hn::IndicesFromVec(wide_words, index & hn::Set(wide_words, wide_lanes - 1));
        const auto in_second = hn::TestBit(index, hn::Set(wide_words, wide_lanes));
        const Word* const lower = table.data;
        const Word* const upper = &table.word(Lane::at((Vectors - 1) * wide_lanes), 0);
        Word* const target = &out.word(Lane::at(first), 0);
        for (std::ptrdiff_t word = 0, end = out.width * block_size; word < end; word += block_size) {
            WideWords picked = hn::TableLookupLanes(hn::Load(wide_words, lower + word), order);
            if constexpr (Vectors == 2)
                picked =
                    hn::IfThenElse(in_second, hn::TableLookupLanes(hn::Load(wide_words, upper + word), order), picked);
            hn::Store(picked, wide_words, target + word);
        }
    }
}

}  // namespace

void look_up(Scratch& scratch, int count, Columns indices, const Word* rows, std::size_t size, Columns out) {
    const Scratch::Scope scope(scratch);
    const std::ptrdiff_t width = out.width;
    if (const int held = static_cast<int>(size); held <= 2 * wide_lanes && count > 2 * block_size) {
        const Columns table = scratch.columns(held, static_cast<int>(width));
        const Word* starts[2 * block_size];
        for (int i = 0; i < held; ++i) starts[i] = rows + i * width;
        width == 1 ? void(std::copy_n(rows, held, table.data)) : gather_rows(held, starts, table);
        return (held <= wide_lanes ? permute<1> : permute<2>)(count, indices, table, out);
    }
    auto* const starts = scratch.array<const Word*>(count);
    for_each(count, [=, last = static_cast<Word>(size - 1)](Lane i) {
        (starts + i.block * block_size)[i.offset] = rows + std::min(indices.word(i, 0), last) * width;
    });
    if (width > 1) return gather_rows(count, starts, out);
    for (int i = 0; i < count; ++i) out.word(Lane::at(i), 0) = *starts[i];
}

}  // namespace lucida
