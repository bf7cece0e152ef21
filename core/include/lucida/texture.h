/// Textures: `<texture>`. A texture's struct has
///
///     Color evaluate(const TexturePoint&) const;       or Rgba
///
/// and may have
///
///     void prepare(Setup&);
///     Color average() const;                           guides sampling only; default 0.5
///     bool has_alpha() const;                          whether `opacity` should take the alpha
///     float aspect() const;                            an image's width over its height; default 1
///     std::string_view attribute() const;              the mesh attribute it wants in its TexturePoint
#pragma once

#include <lucida/plugin/adapter.h>

namespace lucida {

struct TexturePoint {
    Vec2 uv{};
    Vec3 position{};  ///< In the world.
    Color attribute{};
};

class Texture : public Object {
public:
    static constexpr Kind kind = Kind::texture;

    Color average = 0.5F;
    bool has_alpha = false;
    float aspect = 1;
    std::string_view attribute;

    virtual void evaluate(const Batch<TexturePoint, Rgba>& batch) const = 0;
};

template <class T>
class TextureAdapter final : public Adapter<Texture, T> {
public:
    explicit TextureAdapter(Setup& setup) : Adapter<Texture, T>(setup) {
        if constexpr (requires { this->self.average(); }) this->average = this->self.average();
        if constexpr (requires { this->self.has_alpha(); }) this->has_alpha = this->self.has_alpha();
        if constexpr (requires { this->self.aspect(); }) this->aspect = this->self.aspect();
        if constexpr (requires { this->self.attribute(); }) this->attribute = this->self.attribute();
    }

    void evaluate(const Batch<TexturePoint, Rgba>& batch) const override {
        this->run(batch,
                  [] LUCIDA_GPU(const T& texture, const TexturePoint& at) { return Rgba{texture.evaluate(at)}; });
    }
};

}  // namespace lucida

#define LUCIDA_TEXTURE(T, type) LUCIDA_PLUGIN(::lucida::TextureAdapter<T>, T, type)
