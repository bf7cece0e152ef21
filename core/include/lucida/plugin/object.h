/// What all plugin objects share, and what core offers one while it is being made.
#pragma once

#include <lucida/plugin/batch.h>
#include <lucida/plugin/kind.h>

#include <span>
#include <string_view>
#include <vector>

namespace lucida {

struct Bitmap;

/// An object's number within its scene.
enum class ObjectId : uint32_t { none };

/// A nested or referenced object, as a parameter. `Interface::kind` says which tag it takes.
template <class Interface>
struct Ref {
    ObjectId id = ObjectId::none;

    LUCIDA_KERNEL explicit operator bool() const { return id != ObjectId::none; }
};

/// What a textured parameter takes from its texture.
enum class TextureUse {
    none,
    color,
    number,   ///< The luminance.
    opacity,  ///< The alpha of a texture that has one, else the luminance.
    slope,    ///< The luminance's derivatives in u and v.
};

constexpr int words_for(TextureUse use) { return use == TextureUse::color ? 3 : use == TextureUse::slope ? 2 : 1; }

struct TextureSlot {
    int word = 0;  ///< Where the parameter stands in the plugin's struct.
    TextureUse use = TextureUse::none;
    ObjectId texture = ObjectId::none;
};

class Object {
public:
    Object() = default;

    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    /// Objects of one group are run by one call to any of them; they differ only in their rows.
    const void* group = this;
    /// The words that core lays into `Batch::parameters` for a lane; a row a piece, for a shape in pieces.
    std::vector<Word> rows;
    int row_words = 0;  ///< A multiple of four.
    /// One for each parameter that may be textured.
    std::vector<TextureSlot> texture_slots;

protected:
    /// A plugin's GPU code starts from a copy of an object.
    Object(const Object&) = default;
};

/// Handed to `prepare`. Objects are made on several threads at once. Any exception becomes a located message.
class Setup {
public:
    /// Whether the scene gives this parameter.
    virtual bool given(std::string_view parameter) const = 0;
    /// Refuses the scene, pointing at the parameter's line, or at the object's if it is not given.
    [[noreturn]] virtual void fail(std::string_view parameter, std::string_view cause) const = 0;
    virtual void warn(std::string_view cause) = 0;

    /// Zeroed memory that lives as long as the object, for tables that kernels read.
    template <class T>
    std::span<T> allocate(std::size_t count) {
        return {static_cast<T*>(allocate_bytes(count * sizeof(T))), count};
    }

    /// The image file that a `file` parameter names, read once for all who use it. Lives as long as the object.
    virtual const Bitmap& bitmap(std::string_view path) = 0;

    template <class Interface>
    const Interface& operator[](Ref<Interface> ref) const {
        return static_cast<const Interface&>(object(ref.id));
    }

    /// The film's width over its height, for cameras.
    virtual float aspect() const = 0;

    /// Fills a plugin's struct from the scene, as its declaration says. The adapters call it.
    virtual void assign(void* parameters, std::vector<TextureSlot>& slots) = 0;

protected:
    Setup() = default;
    ~Setup() = default;

private:
    virtual void* allocate_bytes(std::size_t size) = 0;
    virtual const Object& object(ObjectId id) const = 0;
};

}  // namespace lucida
