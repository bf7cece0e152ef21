#include <lucida/bitmap.h>
#include <lucida/primitive.h>
#include <lucida/texture.h>

#include "scene/workshop.h"
#include "trace/memory.h"

#include <algorithm>
#include <cstring>

namespace lucida {
namespace {

class ObjectSetup final : public Setup {
public:
    ObjectSetup(Made& target, const Declaration* plugin, Workshop& owner, float film_aspect)
        : made(target), declaration(plugin), workshop(owner), ratio(film_aspect) {}

    bool given(std::string_view parameter) const override {
        const Argument* const argument = find(parameter);
        return argument != nullptr && !argument->is_fallback;
    }

    [[noreturn]] void fail(std::string_view parameter, std::string_view cause) const override {
        const Argument* const argument = find(parameter);
        throw SceneError(argument != nullptr ? argument->property->origin : made.node->origin, cause);
    }

    void warn(std::string_view cause) override { made.warnings.push_back(located(made.node->origin, cause)); }

    const Bitmap& bitmap(std::string_view path) override {
        const auto image = workshop.bitmap(path);
        made.tables.push_back({image, image->floats.empty() ? std::as_bytes(std::span(image->bytes))
                                                            : std::as_bytes(std::span(image->floats))});
        return *image;
    }

    float aspect() const override { return ratio; }

    void assign(void* parameters, std::vector<TextureSlot>& slots) override {
        write_all(parameters, false);
        for (const Parameter& parameter : declaration->parameters) {
            if (parameter.texture == TextureUse::none) continue;
            const Argument* const argument = find(parameter.name);
            slots.push_back({static_cast<int>(parameter.offset / sizeof(Word)), parameter.texture,
                             argument != nullptr && argument->child ? argument->child->id : ObjectId::none});
        }
    }

    void write_all(void* parameters, bool common) {
        for (const Argument& argument : made.arguments) {
            if (argument.is_common != common) continue;
            void* const target = static_cast<char*>(parameters) + argument.parameter->offset;
            if (argument.child) {
                write_object(argument, target);
            } else {
                write_value(argument, target);
            }
        }
    }

    /// A reader's failure belongs at the line that names its file.
    [[noreturn]] void blame(const std::exception& error) const {
        const auto file = std::ranges::find_if(made.arguments, [](const Argument& a) { return !a.path.empty(); });
        if (file == made.arguments.end()) fail({}, title_of(*made.node) + ": " + error.what());
        const std::string name = std::filesystem::path(file->path).filename();
        const std::string cause = error.what();
        fail(file->parameter->name, cause.find(name) == std::string::npos ? name + ": " + cause : cause);
    }

private:
    const Argument* find(std::string_view name) const {
        const auto found = std::ranges::find(made.arguments, name, [](const Argument& a) { return a.parameter->name; });
        return found == made.arguments.end() ? nullptr : &*found;
    }

    void write_object(const Argument& argument, void* target) {
        const auto put = [target](const auto& value) { std::memcpy(target, &value, sizeof value); };
        const Parameter& parameter = *argument.parameter;
        if (parameter.type == ParameterType::color) put(argument.child->as<Texture>().average);
        if (parameter.type == ParameterType::number) put(luminance(argument.child->as<Texture>().average));
        if (parameter.type == ParameterType::object) put(argument.child->id);
        if (parameter.type == ParameterType::objects && find(parameter.name) == &argument) {
            const auto list = std::make_shared<std::vector<ObjectId>>();
            for (const Argument& other : made.arguments) {
                if (other.parameter == &parameter && !other.child->node->hidden) list->push_back(other.child->id);
            }
            made.tables.push_back({list, std::as_bytes(std::span(*list))});
            put(std::span<const ObjectId>(*list));
        }
    }

    void* allocate_bytes(std::size_t size) override {
        const auto buffer = std::make_shared<Buffer>(size);
        made.tables.push_back({buffer, {buffer->data(), size}});
        return buffer->data();
    }

    const Object& object(ObjectId id) const override {
        const Made* const child = made.child(id);
        if (child == nullptr) fail({}, title_of(*made.node) + " lacks a nested object");
        return *child->object;
    }

    Made& made;
    const Declaration* declaration;
    Workshop& workshop;
    float ratio;
};

std::unique_ptr<Object> make_shape(const Made& made, const Setup& setup) {
    const auto& common = std::get<ShapeCommon>(made.common);
    auto shape = std::make_unique<Shape>();
    const Primitive& primitive = *(shape->primitive = &made.primitive->as<Primitive>());
    shape->to_world = common.to_world.first();
    shape->flip_normals = common.flip_normals;
    if (!primitive.pieces.empty() && !common.to_world.moves() && common.to_world.fixed.determinant() == 0) {
        setup.fail("to_world", "the transform flattens " + title_of(*made.node) + " to nothing");
    }
    if (!common.light) return shape;
    if (setup[common.light].extent.reach != Reach::surface) {
        setup.fail("emitter", title_of(*made.child(common.light.id)->node) + " cannot stand inside a shape");
    }
    if (!primitive.members.empty() || (!primitive.pieces.empty() && !(primitive.area > 0))) {
        setup.fail("emitter", title_of(*made.node) + " cannot hold a light: it has no area to sample");
    }
    return shape;
}

}  // namespace

void construct(Made& made, Workshop& workshop, float aspect) {
    const Declaration* const declaration = made.plugin != nullptr ? &made.plugin->declaration : nullptr;
    ObjectSetup setup(made, declaration, workshop, aspect);
    try {
        if (declaration == nullptr || declaration->kind != Kind::primitive)
            made.common = default_common(made.node->kind);
        std::visit([&](auto& common) { setup.write_all(&common, true); }, made.common);
        made.object =
            declaration == nullptr ? make_shape(made, setup) : std::unique_ptr<Object>(declaration->create(setup));
    } catch (const SceneError&) {
        throw;
    } catch (const std::exception& error) {
        setup.blame(error);
    }
}

}  // namespace lucida
