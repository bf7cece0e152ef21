/// The values of extra outputs.
#pragma once

#include "render/view.h"

namespace lucida {

struct Sight {
    Lanes<Hit> hits;
    Lanes<Surface> surfaces;
    Lanes<float> distances;  ///< From the lens, where `Hit::t` counts from the near clipping plane.
};

/// Looks through the middle of the lens, as the shutter opens, at places on the film that are given in pixels.
Sight look_at_places(const World& world, const View& view, Scratch& scratch, int count, Lanes<Vec2> places);

/// Fills `Work::layers` for a batch of camera rays.
void take_filtered_outputs(Wave& wave, int count, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits);

/// Numbers for objects and materials, from their names. They are never zero, and a float holds them exactly.
class NameIds {
public:
    explicit NameIds(const SceneData& scene);

    uint32_t of_object(int object) const { return objects.ids.at(object_names[object]); }
    uint32_t of_material(int object, ObjectId material) const;
    /// JSON objects from name to number.
    std::string object_list() const { return objects.as_json(); }
    std::string material_list() const { return materials.as_json(); }

private:
    struct Numbering {
        std::map<std::string, uint32_t> ids;

        void assign();
        std::string as_json() const;
    };

    void name_materials_within(const Made& made, const std::string& owner);

    std::vector<std::string> object_names;
    std::vector<std::string> own_materials;  ///< Empty for an object whose members have their own.
    std::map<ObjectId, std::string> member_materials;
    std::unordered_set<const Made*> visited;
    Numbering objects;
    Numbering materials;
};

/// Fills `Accumulation::centres`. `ids` may be null if no layer holds any.
void take_unfiltered_outputs(const World& world, const View& view, const NameIds* ids, Scratch& scratch,
                             const Accumulation& sums, const Tile& tile);

}  // namespace lucida
