/// A render's plugin objects on the GPU.
#pragma once

#include <lucida/medium.h>

#include "cuda/memory.h"
#include "render/view.h"

namespace lucida::gpu {

/// A parameter that has a texture.
struct Slot {
    ObjectId texture = ObjectId::none;
    TextureUse use = TextureUse::none;  ///< `opacity` only where the texture has alpha.
    int place = 0;                      ///< Among the lane's values.
    int attribute = -1;                 ///< In `Objects::attribute_names`.
};

/// The launches that serve any lanes of some objects.
struct Plan {
    struct Group {
        const Object* launcher = nullptr;
        uint32_t number = 0;
    };

    std::vector<Group> groups;
    /// For the first textured parameter of each object, then for the second, and so on.
    std::vector<Plan> textures;
    int values = 0;           ///< The most textured words that an object has.
    bool has_slopes = false;  ///< Whether one of these, as a texture, is asked for its slope.
};

class Objects {
public:
    /// Takes those that the view can meet. Throws SceneError at the first whose plugin has no GPU code.
    Objects(const SceneData& scene, const View& view);

    /// An object's entry is its id; a piece's is this plus its number within the primitive.
    uint32_t first_entry(const Primitive& primitive) const { return piece_entries.at(&primitive); }
    Binding binding(const Plan::Group& group, Lanes<uint32_t> objects) const {
        return {entries, rows, group.number, objects};
    }

    /// For an object that serves all lanes.
    struct Lone {
        Plan::Group group;
        uint32_t entry = 0;
    };

    template <class Interface, class In, class Out>
    void call(const Lone& lone, void (Interface::*method)(const Batch<In, Out>&) const, int count, Lanes<In> in,
              Lanes<Out> out) const {
        (static_cast<const Interface*>(lone.group.launcher)->*method)(
            {count, in, out, {entries, rows, lone.group.number, {}, lone.entry}});
    }

    /// Serves the lanes that name a piece's entry.
    template <class In, class Out>
    void call_pieces(void (Primitive::*method)(const Batch<In, Out>&) const, int count, Lanes<uint32_t> named,
                     Lanes<In> in, Lanes<Out> out) const {
        for (const Plan::Group& group : plans.at(Kind::primitive).groups) {
            (static_cast<const Primitive*>(group.launcher)->*method)({count, in, out, binding(group, named)});
        }
    }

    std::map<Kind, Plan> plans;  ///< Of materials, without the wrappers.
    Plan wrappers;
    int wrapper_depth = 0;
    bool has_varying_media = false;
    Lone camera;
    Lone sampler;
    const Integrator* integrator = nullptr;
    std::vector<std::string_view> attribute_names;

    /// These lie on the GPU, and go by id. An object's slots end where those of the next begin.
    const uint32_t* first_slots = nullptr;
    const Slot* slots = nullptr;
    const MaterialFacts* facts = nullptr;
    const MediumExtent* media = nullptr;

private:
    class Builder;

    const Entry* entries = nullptr;
    const Word* rows = nullptr;
    std::unordered_map<const Primitive*, uint32_t> piece_entries;
    std::vector<std::unique_ptr<Object>> launchers;
    std::vector<std::shared_ptr<const void>> tables;
    Store store;
};

}  // namespace lucida::gpu
