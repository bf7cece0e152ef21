/// A scene's materials, textures, lights and media by id, laid out for batches.
#pragma once

#include "scene/workshop.h"

#include <functional>
#include <unordered_set>

namespace lucida {

struct ObjectEntry {
    const Word* row = nullptr;
    const TextureSlot* slots = nullptr;
    const Object* object = nullptr;
    uint32_t group = 0;         ///< The lowest id of those that one call can serve; zero for no object.
    bool has_textures = false;  ///< Whether any object of the group has.
    bool stands_alone = true;   ///< In its group.
};

/// What shading needs to know of a material; it is gathered as a row.
struct MaterialFacts {
    ObjectId material = ObjectId::none;  ///< Itself or, if it only makes another two-sided, that other.
    Lobe lobes = Lobe::none;
    Flag is_wrapper = false;
    uint32_t traits = 0;

    static constexpr uint32_t two_sided = 1;
    static constexpr uint32_t lists_specular_rays = 2;
};

class ObjectTable {
public:
    /// Enters the object and all that it holds, once each. `visit` is called for each that is new, children first.
    void add(const Made& made, const std::function<void(const Made&)>& visit);
    /// Call when all are in.
    void find_groups();

    const ObjectEntry& operator[](ObjectId id) const { return entries[static_cast<uint32_t>(id)]; }
    const MaterialFacts& facts(ObjectId material) const { return materials[static_cast<uint32_t>(material)]; }
    const std::vector<MaterialFacts>& all_facts() const { return materials; }
    bool holds(const Made& made) const;
    /// A light's `sampling_weight`.
    float weight(ObjectId light) const { return weights[static_cast<uint32_t>(light)]; }
    /// Whether a shadow ray of either kind may get through a material.
    bool lets_light_through(ObjectId material) const { return see_through[static_cast<uint32_t>(material)]; }

    Lobe lobes = Lobe::none;  ///< Of all materials together.
    bool has_wrappers = false;
    bool has_pass_through = false;

private:
    void add_material(const Made& made);

    std::vector<ObjectEntry> entries{1};
    std::vector<MaterialFacts> materials{1};
    std::vector<bool> see_through{false};
    std::vector<float> weights{0};
    std::unordered_set<const Made*> seen_primitives;
};

}  // namespace lucida
