/// Groups lanes by plugin, and lays out each lane's parameters with its textures evaluated.

#include "render/texture_steps.h"
#include "render/wave_state.h"

#include <algorithm>

namespace lucida {
namespace {

using detail::BoundGroup;

/// Some of a batch's lanes, each with the object that it names.
struct Naming {
    int size = 0;
    ObjectId* objects = nullptr;
    int* lanes = nullptr;  ///< Null where they are all the batch's lanes, in order.
};

class Binder {
public:
    Binder(WaveState& state, int lane_count, Lanes<Surface> places)
        : wave(state), scratch(state.scratch), table(state.scene.table), count(lane_count), at(places) {}

    std::span<const BoundGroup> bind(const Naming& naming) {
        auto* const keys = scratch.array<uint32_t>(naming.size);
        for (int i = 0; i < naming.size; ++i) keys[i] = table[naming.objects[i]].group;
        const auto lists = partition(scratch, naming.size, keys);
        const std::span groups(scratch.array<BoundGroup>(lists.size()), lists.size());
        for (std::size_t g = 0; g < lists.size(); ++g) {
            groups[g] = bind_group(naming, lists[g]);
            // The group that runs over all lanes goes first, and the others overwrite theirs.
            if (groups[g].lanes == nullptr) std::swap(groups[g], groups[0]);
        }
        return groups;
    }

private:
    BoundGroup bind_group(const Naming& naming, LaneList members) {
        const int size = static_cast<int>(members.size());
        const ObjectEntry& first = table[naming.objects[members[0]]];
        const int* lanes = members.data();
        if (naming.lanes != nullptr) {
            int* const translated = scratch.array<int>(size);
            for (int k = 0; k < size; ++k) translated[k] = naming.lanes[members[k]];
            lanes = translated;
        }
        // Running over a few foreign lanes costs less than moving all of its own.
        const bool in_place = 2 * size > count;
        const int width = in_place ? count : size;
        const ObjectEntry& leader = table[ObjectId{first.group}];
        const bool takes_textures = at.data != nullptr && leader.has_textures;
        const int words = first.object->row_words;
        const bool alike = words == 0 || (leader.stands_alone && !takes_textures);
        const BoundGroup group{first.object, width, in_place ? nullptr : lanes,
                               alike ? same_row(scratch, first.row, words) : scratch.columns(width, words)};
        if (alike) return group;

        const Scratch::Scope scope(scratch);
        auto* const rows = scratch.array<const Word*>(width);
        const int* const places = size < width ? lanes : nullptr;
        if (places != nullptr) std::fill_n(rows, width, first.row);
        for (int k = 0; k < size; ++k) rows[places != nullptr ? places[k] : k] = table[naming.objects[members[k]]].row;
        gather_rows(width, rows, group.parameters);
        if (!takes_textures) return group;

        const Naming textured{0, scratch.array<ObjectId>(size), scratch.array<int>(size)};
        int* const targets = scratch.array<int>(size);
        for (std::size_t slot = 0; slot < first.object->texture_slots.size(); ++slot) {
            int found = 0;
            for (int k = 0; k < size; ++k) {
                textured.objects[found] = table[naming.objects[members[k]]].slots[slot].texture;
                textured.lanes[found] = lanes[k];
                targets[found] = in_place ? lanes[k] : k;
                found += textured.objects[found] != ObjectId::none ? 1 : 0;
            }
            if (found > 0)
                apply({found, textured.objects, textured.lanes}, first.slots[slot], targets, group.parameters);
        }
        return group;
    }

    const Texture& texture(ObjectId id) const { return static_cast<const Texture&>(*table[id].object); }

    void apply(const Naming& naming, const TextureSlot& slot, const int* targets, Columns parameters) {
        const Scratch::Scope scope(scratch);
        const Lanes<Rgba> values = evaluate(naming);
        const Columns member{&parameters.word({}, slot.word), parameters.stride, words_for(slot.use)};
        const auto each = [&]<class T>(Lanes<T> out, const auto& value_of) {
            for (int k = 0; k < naming.size; ++k) out.set(targets[k], value_of(k, naming.lanes[k]));
        };
        if (slot.use == TextureUse::color) {
            each(Lanes<Color>{member}, [&](int /*k*/, int lane) { return values[lane].color; });
        } else if (slot.use == TextureUse::slope) {
            const Lanes<Rgba> along_u = evaluate_beside(naming, {slope_step, 0});
            const Lanes<Rgba> along_v = evaluate_beside(naming, {0, slope_step});
            each(Lanes<Vec2>{member}, [&](int /*k*/, int lane) {
                return slope_of(values[lane].color, along_u[lane].color, along_v[lane].color);
            });
        } else {
            each(Lanes<float>{member}, [&](int k, int lane) {
                const bool takes_alpha = slot.use == TextureUse::opacity && texture(naming.objects[k]).has_alpha;
                return takes_alpha ? values[lane].alpha : luminance(values[lane].color);
            });
        }
    }

    Lanes<Rgba> evaluate(const Naming& naming) {
        const auto values = scratch.lanes<Rgba>(count);
        const Scratch::Scope scope(scratch);
        const auto points = scratch.lanes<TexturePoint>(count);
        for_each(count, [points, from = at](Lane i) { points.set(i, {from[i].uv, from[i].position}); });
        const auto groups = bind(naming);
        if (std::ranges::any_of(groups,
                                [](auto& g) { return !static_cast<const Texture&>(*g.object).attribute.empty(); })) {
            for (int k = 0; k < naming.size; ++k) {
                points[&TexturePoint::attribute].set(
                    naming.lanes[k], attribute(texture(naming.objects[k]).attribute, at[naming.lanes[k]]));
            }
        }
        Bound<Texture>(wave, groups).call(&Texture::evaluate, points, values);
        return values;
    }

    Lanes<Rgba> evaluate_beside(const Naming& naming, Vec2 step) {
        const auto moved = scratch.lanes<Surface>(count);
        for_each(count, [moved, step, from = at](Lane i) { moved.set(i, beside(from[i], step)); });
        return Binder(wave, count, moved).evaluate(naming);
    }

    /// Black where the shape has no such attribute.
    Color attribute(std::string_view name, const Surface& surface) const {
        if (surface.primitive == no_index) return {};
        const Tree& tree = *wave.scene.world.instances[surface.instance].geometry->tree;
        const Tree::Member& member = tree.member_of(surface.primitive);
        for (const MeshAttribute& found : member.primitive->mesh.attributes) {
            if (found.name != name) continue;
            if (found.per_face) return found.values[surface.primitive - member.first];
            return blended(found.values.data(), tree.records[surface.primitive].corners, surface.barycentric);
        }
        return {};
    }

    WaveState& wave;
    Scratch& scratch;
    const ObjectTable& table;
    int count;
    Lanes<Surface> at;
};

}  // namespace

std::span<const BoundGroup> Wave::bind_objects(int count, Lanes<ObjectId> objects, Lanes<Surface> at) {
    const ObjectEntry& only = state.scene.table[count > 0 && all_equal(count, objects) ? objects[0] : ObjectId::none];
    if (only.object != nullptr && !only.has_textures) {
        auto* const group = state.scratch.array<BoundGroup>(1);
        *group = {only.object, count, nullptr, same_row(state.scratch, only.row, only.object->row_words)};
        return {group, 1};
    }
    auto* const list = state.scratch.array<ObjectId>(count);
    for_each(count, [=](Lane i) { (list + i.block * block_size)[i.offset] = objects[i]; });
    return Binder(state, count, at).bind({count, list});
}

void detail::dispatch(WaveState& state, std::span<const BoundGroup> groups, Columns in, Columns out,
                      const void* context, void (*call)(const void*, const BoundGroup&, Columns, Columns)) {
    for (const BoundGroup& group : groups) {
        if (group.lanes == nullptr) {
            call(context, group, in, out);
            continue;
        }
        const Scratch::Scope scope(state.scratch);
        const LaneList lanes(group.lanes, group.count);
        const Columns from = state.scratch.columns(group.count, static_cast<int>(in.width));
        const Columns to = state.scratch.columns(group.count, static_cast<int>(out.width));
        gather_lanes(lanes, in, from);
        call(context, group, from, to);
        scatter_lanes(lanes, to, out);
    }
}

}  // namespace lucida
