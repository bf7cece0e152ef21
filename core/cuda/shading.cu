/// Finds each lane's material and evaluates its textures.

#include "cuda/wave_state.h"
#include "render/shading_point.h"
#include "render/texture_steps.h"

namespace lucida {
namespace gpu {
namespace {

/// The same textured parameter, by its position, of each lane's object.
struct Round {
    Lanes<ObjectId> objects;
    const uint32_t* first_slots = nullptr;
    const Slot* slots = nullptr;
    uint32_t number = 0;

    __device__ Slot operator[](Lane i) const {
        const uint32_t* const first = first_slots + static_cast<uint32_t>(objects[i]);
        return first[0] + number < first[1] ? slots[first[0] + number] : Slot{};
    }
};

/// Black where the shape has no such attribute.
__device__ Color attribute_at(const Stage& stage, int name, const Surface& surface) {
    if (surface.primitive == no_index) return {};
    const Member& member = stage.member_of(surface.instance, surface.primitive);
    if (member.attributes == nullptr || member.attributes[name].values == nullptr) return {};
    const Attribute found = member.attributes[name];
    if (found.per_face) return found.values[surface.primitive - member.first];
    return blended(found.values, stage.shapes_of(surface.instance).records[surface.primitive].corners,
                   surface.barycentric);
}

std::span<const detail::BoundGroup> bind_at(WaveState& state, const Plan& plan, int count, Lanes<ObjectId> objects,
                                            Lanes<Surface> at, Vec2 step);

/// With a `step`, only for the lanes that want a slope or lie within a texture whose slope is wanted.
Lanes<Rgba> evaluate(WaveState& state, const Plan& plan, int count, Round round, Lanes<Surface> at, Vec2 step,
                     bool only_slopes) {
    Wave wave(state);
    const auto values = wave.lanes<Rgba>(count);
    const Wave::Scope scope(wave);
    const auto textures = wave.lanes<ObjectId>(count);
    const auto points = wave.lanes<TexturePoint>(count);
    for_each_exactly(count, [=, stage = state.upload.stage] LUCIDA_GPU(Lane i) {
        const Slot slot = round[i];
        const bool wanted = slot.texture != ObjectId::none && (!only_slopes || slot.use == TextureUse::slope);
        textures.set(i, wanted ? slot.texture : ObjectId::none);
        if (!wanted) return;
        TexturePoint point{at[i].uv, at[i].position};
        if (step != Vec2{}) point = {beside(at[i], step).uv, beside(at[i], step).position};
        if (slot.attribute >= 0) point.attribute = attribute_at(stage, slot.attribute, at[i]);
        points.set(i, point);
    });
    Bound<Texture>(state, bind_at(state, plan, count, textures, at, step)).call(&Texture::evaluate, points, values);
    return values;
}

void apply(WaveState& state, const Plan& plan, int count, Round round, Lanes<Surface> at, Vec2 step, Columns out) {
    const Wave::Scope scope(state);
    const Lanes<Rgba> here = evaluate(state, plan, count, round, at, step, false);
    const Lanes<Rgba> along_u =
        plan.has_slopes ? evaluate(state, plan, count, round, at, step + Vec2{slope_step, 0}, true) : here;
    const Lanes<Rgba> along_v =
        plan.has_slopes ? evaluate(state, plan, count, round, at, step + Vec2{0, slope_step}, true) : here;
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        const Slot slot = round[i];
        const Columns member{out.data + slot.place * block_size, out.stride};
        if (slot.use == TextureUse::color) Lanes<Color>{member}.set(i, here[i].color);
        if (slot.use == TextureUse::number) Lanes<float>{member}.set(i, luminance(here[i].color));
        if (slot.use == TextureUse::opacity) Lanes<float>{member}.set(i, here[i].alpha);
        if (slot.use == TextureUse::slope)
            Lanes<Vec2>{member}.set(i, slope_of(here[i].color, along_u[i].color, along_v[i].color));
    });
}

/// Textures are evaluated a `step` in uv away from `at`.
std::span<const detail::BoundGroup> bind_at(WaveState& state, const Plan& plan, int count, Lanes<ObjectId> objects,
                                            Lanes<Surface> at, Vec2 step) {
    const Objects& table = state.upload.objects;
    Columns values;
    if (at.data != nullptr && plan.values > 0) {
        values = Wave(state).columns(count, plan.values);
        for (uint32_t number = 0; number < plan.textures.size(); ++number) {
            apply(state, plan.textures[number], count, {objects, table.first_slots, table.slots, number}, at, step,
                  values);
        }
    }
    std::vector<detail::BoundGroup> groups;
    for (const Plan::Group& group : plan.groups) {
        groups.push_back({group.launcher, count, nullptr, table.binding(group, {objects})});
        groups.back().parameters.values = values;
    }
    return state.scratch.keep(std::move(groups));
}

}  // namespace

std::span<const detail::BoundGroup> bind(WaveState& state, const Plan& plan, int count, Lanes<ObjectId> objects,
                                         Lanes<Surface> at) {
    return bind_at(state, plan, count, objects, at, {});
}

namespace {

/// Lets the lanes' wrappers choose, and theirs in turn.
void unwrap(WaveState& state, int count, Lanes<Surface> surfaces, Lanes<float> given, Lanes<ShadingPoint> points) {
    Wave wave(state);
    const Wave::Scope scope(wave);
    const Objects& table = state.upload.objects;
    const auto wrappers = wave.lanes<ObjectId>(count);
    const auto approaches = wave.lanes<Approach>(count);
    const auto choices = wave.lanes<Choice>(count);
    for (int depth = 0; depth < table.wrapper_depth; ++depth) {
        const Wave::Scope round(wave);
        const auto random = depth == 0 ? given : choices[&Choice::random];
        for_each_exactly(count, [=, facts = table.facts] LUCIDA_GPU(Lane i) {
            const ObjectId material = points[i].material;
            const bool wraps = facts[static_cast<uint32_t>(material)].is_wrapper;
            wrappers.set(i, wraps ? material : ObjectId::none);
            if (wraps) approaches.set(i, approach_of(points[i], surfaces[i], random[i]));
        });
        Bound<Material>(state, bind(state, table.wrappers, count, wrappers, surfaces))
            .call(&Material::choose, approaches, choices);
        for_each_exactly(count, [=, facts = table.facts] LUCIDA_GPU(Lane i) {
            if (wrappers[i] == ObjectId::none) return;
            const Choice choice = choices[i];
            points.set(i, after_choice(points[i], choice, facts[static_cast<uint32_t>(choice.material.id)]));
        });
    }
}

}  // namespace
}  // namespace gpu

Lanes<ShadingPoint> shading_points(WaveState& wave, int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces,
                                   Lanes<float> random) {
    const auto points = Wave(wave).lanes<ShadingPoint>(count);
    for_each_exactly(count, [=, facts = wave.upload.objects.facts] LUCIDA_GPU(Lane i) {
        const Surface surface = surfaces[i];
        points.set(i, first_point(surface, -arrival[i], facts[static_cast<uint32_t>(surface.material)]));
    });
    if (has_wrappers(wave)) gpu::unwrap(wave, count, surfaces, random, points);
    return points;
}

bool Wave::medium_extents(int count, Lanes<ObjectId> media, Lanes<MediumExtent> out) {
    for_each(count, [=, extents = state.upload.objects.media] LUCIDA_GPU(Lane i) {
        out.set(i, extents[i.index() < count ? static_cast<uint32_t>(media[i]) : 0]);
    });
    return state.upload.objects.has_varying_media;
}

}  // namespace lucida
