#include <lucida/plugin/adapter.h>

#include <cstring>

namespace lucida {

void set_rows(Object& object, const void* structs, std::size_t size, std::size_t count) {
    const std::size_t words = (size + 15) / 16 * 4;
    object.row_words = static_cast<int>(words);
    object.rows.assign(words * count, 0);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&object.rows[i * words], static_cast<const char*>(structs) + i * size, size);
    }
}

void detail::apply_textures(void* parameters, std::span<const TextureSlot> slots, Columns values, int lane) {
    for (const TextureSlot& slot : slots) {
        for (int word = slot.word; word < slot.word + words_for(slot.use); ++word) {
            std::memcpy(static_cast<Word*>(parameters) + word, &values.word(Lane::at(lane), word), sizeof(Word));
        }
    }
}

}  // namespace lucida
