#include "cuda/objects.h"

#include "cuda/copies.h"
#include "plugin/library.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace lucida::gpu {
namespace {

const CodeEntry& code_of(const Made& made) {
    static std::mutex mutex;
    static std::map<const std::byte*, const void*> opened;
    const std::span<const std::byte> code = made.plugin->cuda_code;
    if (code.empty()) {
        throw SceneError(made.node->origin,
                         title_of(*made.node) + " has no GPU code, so this scene renders only on the CPU");
    }
    const std::scoped_lock lock(mutex);
    const void*& entry = opened[code.data()];
    try {
        if (entry == nullptr) entry = open_cuda_code(*made.plugin);
    } catch (const std::exception& error) {
        throw SceneError(made.node->origin,
                         "cannot load the GPU code of " + title_of(*made.node) + ": " + error.what());
    }
    return *static_cast<const CodeEntry*>(entry);
}

struct TableCopy {
    Store store;
    const std::byte* start = nullptr;
};

/// The parameters that have a texture, in the struct's order.
std::vector<TextureSlot> textured_slots(const Object& object) {
    std::vector<TextureSlot> slots = object.texture_slots;
    std::erase_if(slots, [](const TextureSlot& slot) { return slot.texture == ObjectId::none; });
    std::ranges::sort(slots, {}, &TextureSlot::word);
    return slots;
}

}  // namespace

class Objects::Builder {
public:
    Builder(Objects& target, const SceneData& source) : out(target), scene(source) {
        for (const MadePtr& made : scene.objects) {
            if (made) find(*made);
        }
        const std::size_t ids = by_id.empty() ? 1 : static_cast<uint32_t>(by_id.rbegin()->first) + 1;
        entries.resize(ids);
        facts.resize(ids);
        media.resize(ids);
    }

    void take_scene() {
        for (const auto& geometry : scene.world.geometries) {
            for (std::size_t i = 0; i < geometry->tree->members.size(); ++i) {
                const Tree::Member& member = geometry->tree->members[i];
                if (member.is_hidden) continue;
                const Finish& finish = geometry->parts[i].finish;
                for (const ObjectId id : {finish.material, finish.light, finish.interior, finish.exterior}) use(id);
                if (!member.primitive->pieces.empty()) take_pieces(*by_object.at(member.primitive.get()));
            }
        }
        for (const Emitter& emitter : scene.lights.emitters) use(emitter.light);
    }

    void take_view(const View& view) {
        use(view.medium);
        out.camera = lone(*view.made_camera);
        out.sampler = lone(*view.made_camera->child(std::get<CameraCommon>(view.made_camera->common).sampler.id));
        const Made* made = view.made_integrator.get();
        while (made->object.get() != view.integrator) made = made->child(made->as<Integrator>().inner.id);
        out.integrator = static_cast<const Integrator*>(group_of(*made).launcher);
        if (view.integrator->splats || view.integrator->samples_per_pass > 0) {
            throw SceneError(made->node->origin,
                             title_of(*made->node) + " follows paths from the lights, which only the CPU does");
        }
    }

    void upload() {
        std::map<Kind, std::set<ObjectId>> by_kind{
            {Kind::material, {}}, {Kind::light, {}}, {Kind::medium, {}}, {Kind::phase, {}}};
        std::set<ObjectId> wrappers;
        for (const auto& [id, depth] : used) {
            const Made& made = *by_id.at(id);
            const bool wraps = made.node->kind == Kind::material && made.as<Material>().is_wrapper;
            if (wraps && made.as<Material>().both_sides) continue;
            (wraps ? wrappers : by_kind[made.node->kind]).insert(id);
        }
        for (const auto& [kind, ids] : by_kind) out.plans[kind] = plan_for(ids);
        out.wrappers = plan_for(wrappers);
        out.plans[Kind::primitive] = pieces;
        upload_slots();
        out.entries = out.store.upload(entries);
        out.rows = out.store.upload(rows);
        out.facts = out.store.upload(facts);
        out.media = out.store.upload(media);
    }

private:
    void find(const Made& made) {
        if (!made.primitive && !by_object.emplace(made.object.get(), &made).second) return;
        if (made.primitive) find(*made.primitive);
        for (const Argument& argument : made.arguments) {
            if (argument.child) find(*argument.child);
        }
        if (made.node->kind != Kind::primitive) by_id.emplace(made.id, &made);
    }

    /// Returns how many wrappers deep it goes.
    int use(ObjectId id) {
        if (id == ObjectId::none) return 0;
        if (const auto found = used.find(id); found != used.end()) return found->second;
        const Made& made = *by_id.at(id);
        int depth = 0;
        for (const Argument& argument : made.arguments) {
            if (argument.child && by_id.contains(argument.child->id)) depth = max(depth, use(argument.child->id));
        }
        const auto index = static_cast<uint32_t>(id);
        entries[index] = {group_of(made).number, add_struct(made), textured_words(made)};
        if (made.node->kind == Kind::medium) {
            media[index] = made.as<Medium>().extent;
            out.has_varying_media |= media[index].majorant > 0;
        }
        if (made.node->kind == Kind::material) {
            facts[index] = scene.table.facts(id);
            depth += made.as<Material>().is_wrapper && !made.as<Material>().both_sides ? 1 : 0;
        }
        out.wrapper_depth = max(out.wrapper_depth, depth);
        return used[id] = depth;
    }

    void take_pieces(const Made& made) {
        const auto& primitive = made.as<Primitive>();
        if (!out.piece_entries.emplace(&primitive, static_cast<uint32_t>(entries.size())).second) return;
        const Plan::Group group = group_of(made);
        add_group(pieces, group);
        const uint32_t first = add_struct(made);
        for (uint32_t piece = 0; piece < primitive.pieces.size(); ++piece) {
            entries.push_back({group.number, first + piece * primitive.row_words / 4});
        }
    }

    Lone lone(const Made& made) {
        entries.push_back({group_of(made).number, add_struct(made)});
        return {group_of(made), static_cast<uint32_t>(entries.size() - 1)};
    }

    Plan::Group group_of(const Made& made) {
        Plan::Group& group = groups[made.plugin];
        if (group.launcher != nullptr) return group;
        out.launchers.emplace_back(code_of(made).copy(*made.object));
        return group = {out.launchers.back().get(), static_cast<uint32_t>(out.launchers.size())};
    }

    static void add_group(Plan& plan, Plan::Group group) {
        if (std::ranges::count(plan.groups, group.number, &Plan::Group::number) == 0) plan.groups.push_back(group);
    }

    /// Returns its row.
    uint32_t add_struct(const Made& made) {
        const Object& object = *made.object;
        const auto bytes =
            object.rows.empty() ? code_of(made).struct_bytes(object) : std::as_bytes(std::span(object.rows));
        const std::size_t first = rows.size();
        rows.resize(first + (bytes.size() + 15) / 16 * 4);
        const auto row = std::as_writable_bytes(std::span(rows).subspan(first));
        std::ranges::copy(bytes, row.begin());
        const bool holds_only_numbers = object.group != &object;
        if (!holds_only_numbers) redirect_pointers(made, row);
        return static_cast<uint32_t>(first / 4);
    }

    /// A struct does not say which of its members are pointers: those words are, that point into one of its tables.
    void redirect_pointers(const Made& made, std::span<std::byte> row) {
        for (std::size_t at = 0; at < row.size(); at += sizeof(std::uintptr_t)) {
            std::uintptr_t address = 0;
            std::memcpy(&address, &row[at], sizeof address);
            for (const Table& table : made.tables) {
                const std::uintptr_t offset = address - reinterpret_cast<std::uintptr_t>(table.bytes.data());
                if (offset >= table.bytes.size()) continue;
                const auto copy = shared_copy<TableCopy>(table.owner, [&] {
                    TableCopy fresh;
                    fresh.start = fresh.store.upload(table.bytes);
                    finish();
                    return fresh;
                });
                const std::byte* const redirected = copy->start + offset;
                std::memcpy(&row[at], static_cast<const void*>(&redirected), sizeof address);
                out.tables.push_back(copy);
            }
        }
    }

    static uint64_t textured_words(const Made& made) {
        uint64_t words = 0;
        for (const TextureSlot& slot : textured_slots(*made.object)) {
            if (slot.word + words_for(slot.use) > 64) {
                throw SceneError(made.node->origin, "on the GPU, the textured members of " + title_of(*made.node) +
                                                        " must lie within its first 256 bytes");
            }
            words |= ((uint64_t{1} << words_for(slot.use)) - 1) << slot.word;
        }
        return words;
    }

    Plan plan_for(const std::set<ObjectId>& ids) {
        Plan plan;
        std::vector<std::set<ObjectId>> rounds;
        std::set<std::size_t> sloping;
        for (const ObjectId id : ids) {
            const Made& made = *by_id.at(id);
            add_group(plan, group_of(made));
            plan.values = max(plan.values, std::popcount(textured_words(made)));
            for (std::size_t round = 0; const TextureSlot& slot : textured_slots(*made.object)) {
                if (round == rounds.size()) rounds.emplace_back();
                if (slot.use == TextureUse::slope) sloping.insert(round);
                rounds[round++].insert(slot.texture);
            }
        }
        for (const auto& textures : rounds) plan.textures.push_back(plan_for(textures));
        for (const std::size_t round : sloping) plan.textures[round].has_slopes = true;
        return plan;
    }

    void upload_slots() {
        std::vector<Slot> list;
        std::vector<uint32_t> firsts;
        for (const auto& [id, depth] : used) {
            const auto index = static_cast<uint32_t>(id);
            firsts.resize(index + 1, static_cast<uint32_t>(list.size()));
            for (const TextureSlot& slot : textured_slots(*by_id.at(id)->object)) {
                const auto& texture = by_id.at(slot.texture)->as<Texture>();
                const bool lacks_alpha = slot.use == TextureUse::opacity && !texture.has_alpha;
                list.push_back({slot.texture, lacks_alpha ? TextureUse::number : slot.use,
                                value_place(entries[index].textured, slot.word), number_of(texture.attribute)});
            }
        }
        firsts.resize(facts.size() + 1, static_cast<uint32_t>(list.size()));
        out.slots = out.store.upload(list);
        out.first_slots = out.store.upload(firsts);
    }

    int number_of(std::string_view attribute) {
        if (attribute.empty()) return -1;
        std::vector<std::string_view>& names = out.attribute_names;
        if (std::ranges::count(names, attribute) == 0) names.push_back(attribute);
        return static_cast<int>(std::ranges::find(names, attribute) - names.begin());
    }

    Objects& out;
    const SceneData& scene;
    std::unordered_map<const Object*, const Made*> by_object;
    std::map<ObjectId, const Made*> by_id;
    std::map<ObjectId, int> used;
    std::map<const Plugin*, Plan::Group> groups;
    Plan pieces;
    std::vector<Entry> entries;
    std::vector<Word> rows;
    std::vector<MaterialFacts> facts;
    std::vector<MediumExtent> media;
};

Objects::Objects(const SceneData& scene, const View& view) {
    Builder builder(*this, scene);
    builder.take_view(view);
    builder.take_scene();
    builder.upload();
}

}  // namespace lucida::gpu
