/// Makes plugin objects from C++ values, and calls their batch methods on one value.
#pragma once

#include <lucida/bitmap.h>
#include <lucida/plugin/registry.h>
#include <lucida/primitive.h>

#include <cstring>
#include <map>
#include <variant>

namespace lucida {

using Shapes = std::vector<Ref<Shape>>;
using Settings = std::map<std::string_view, std::variant<float, int, Vec3, Affine, std::string_view, Shapes>>;

class Workbench final : private Setup {
public:
    /// The film is 2:1.
    template <class Interface>
    const Interface& make(std::string_view type, Settings values = {}) {
        settings = std::move(values);
        declaration = &registry.get(Interface::kind, type).declaration;
        return static_cast<const Interface&>(*objects.emplace_back(declaration->create(*this)));
    }

    Ref<Shape> nested(std::string_view type, Settings values = {}, const Affine& to_world = {}) {
        auto shape = std::make_unique<Shape>();
        shape->primitive = &make<Primitive>(type, std::move(values));
        shape->to_world = to_world;
        objects.push_back(std::move(shape));
        return {static_cast<ObjectId>(objects.size())};
    }

    Bitmap image;

private:
    bool given(std::string_view parameter) const override { return settings.contains(parameter); }
    void fail(std::string_view parameter, std::string_view cause) const override {
        throw std::runtime_error(std::string(parameter) + ": " + std::string(cause));
    }
    void warn(std::string_view /*cause*/) override {}
    const Bitmap& bitmap(std::string_view /*path*/) override { return image; }
    float aspect() const override { return 2; }
    void* allocate_bytes(std::size_t /*size*/) override { throw std::bad_alloc(); }
    const Object& object(ObjectId id) const override { return *objects.at(static_cast<std::size_t>(id) - 1); }

    void assign(void* parameters, std::vector<TextureSlot>& /*slots*/) override {
        for (const auto& setting : settings) {
            char* member = static_cast<char*>(parameters) + declaration->find(setting.first)->offset;
            std::visit([&](const auto& value) { store(member, value); }, setting.second);
        }
    }

    template <class T>
    static void store(char* member, const T& value) {
        std::memcpy(member, &value, sizeof value);
    }
    static void store(char* member, const Shapes& shapes) { store(member, std::span(shapes)); }

    Registry registry;
    const Declaration* declaration = nullptr;
    Settings settings;
    std::vector<std::unique_ptr<Object>> objects;
};

template <class Interface, class In, class Out>
Out call(const Interface& object, void (Interface::*method)(const Batch<In, Out>&) const, const In& in, int row = 0) {
    std::vector<Word> parameters;
    for (int word = 0; word < object.row_words; ++word) {
        parameters.insert(parameters.end(), block_size, object.rows[row * object.row_words + word]);
    }
    Block<In> ins;
    Block<Out> outs;
    ins.lanes().set(0, in);
    (object.*method)({1, ins.lanes(), outs.lanes(), {parameters.data(), 0, object.row_words}});
    return outs.lanes()[0];
}

struct Traced {
    float t = infinity;
    SurfacePoint point{};
};

inline Traced trace(const Primitive& shape, const Segment& ray) {
    Traced nearest;
    for (int row = 0; row < static_cast<int>(shape.pieces.size()); ++row) {
        const Intersection hit = call(shape, &Primitive::intersect, ray, row);
        if (hit.t < nearest.t) nearest = {hit.t, call(shape, &Primitive::surface, SurfaceQuery{ray, hit}, row)};
    }
    return nearest;
}

}  // namespace lucida
