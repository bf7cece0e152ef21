#include "trace/tree.h"

#include <tbb/parallel_for.h>

#include <stdexcept>

namespace lucida {
namespace {

/// Links have 30 bits for a number.
constexpr std::size_t most_primitives = 300'000'000;

bool is_mesh(const Placement& placement) { return !placement.primitive->mesh.triangles.empty(); }

void place_mesh(Tree::Member& member, Vertex* mapped, Tree::Record* records, uint32_t index) {
    const Mesh& mesh = member.primitive->mesh;
    member.vertices = member.is_mapped ? mapped : mesh.vertices.data();
    for (const Vertex& vertex : mesh.vertices) {
        const Vec3 position = member.to_tree.point(vertex.position);
        member.bounds.add(position);
        if (!member.is_mapped) continue;
        *mapped++ = {position, mesh.flat ? Vec3{} : normalize(member.to_tree.normal(vertex.normal)), vertex.uv};
    }
    for (const Triangle& triangle : mesh.triangles) *records++ = {triangle, index};
}

}  // namespace

Tree::Tree(std::span<const Placement> placements, bool hurry) {
    members.reserve(placements.size());
    for (const Placement& placement : placements) {
        Member& member = members.emplace_back();
        static_cast<Placement&>(member) = placement;
        member.is_mapped = placement.to_tree != Affine{};
        member.to_local = Unmap(placement.to_tree);
        member.rows = placement.primitive->rows.data();
        member.row_words = placement.primitive->row_words;
    }
    std::size_t mapped_vertices = 0;
    number_primitives(mapped_vertices);

    const auto memory = std::make_shared<Storage>(Buffer((std::size_t{primitives} + 1) * sizeof(Record)),
                                                  Buffer(mapped_vertices * sizeof(Vertex)));
    storage = memory;
    list_pieces(*memory);
    Record* const list = memory->records.as<Record>().data();
    records = {list, primitives + 1};
    list[primitives].member = static_cast<uint32_t>(members.size());

    std::vector<Vertex*> mapped(members.size());
    Vertex* next = memory->vertices.as<Vertex>().data();
    for (uint32_t index = 0; index < members.size(); ++index) {
        Member& member = members[index];
        mapped[index] = next;
        if (member.is_mapped) next += member.primitive->mesh.vertices.size();
        for (uint32_t number = member.first; const Bounds& box : member.primitive->pieces) {
            member.bounds.add(member.to_tree.bounds(box));
            if (!box.empty() && !box.finite()) endless.push_back(number);
            list[number++].member = index;
        }
    }
    tbb::parallel_for(0U, static_cast<uint32_t>(members.size()), [&](uint32_t index) {
        if (is_mesh(members[index])) place_mesh(members[index], mapped[index], list + members[index].first, index);
    });

    hierarchy = build_hierarchy({.triangles = {triangles, [this](uint32_t id) { return corners(id); },
                                               [this](uint32_t id) { return records[id].member; }},
                                 .items = primitives - triangles,
                                 .item_bounds =
                                     [this](uint32_t id) {
                                         const Member& member = member_of(id);
                                         return member.to_tree.bounds(member.primitive->pieces[id - member.first]);
                                     },
                                 .hurry = hurry});
}

Tree::Tree(const Tree& whole, const std::vector<bool>& hidden) : Tree(whole) {
    hierarchy.hidden.assign(triangles / 32 + 1, 0);
    for (std::size_t i = 0; i < members.size(); ++i) {
        members[i].is_hidden = hidden[i];
        if (!hidden[i] || !is_mesh(members[i])) continue;
        const std::size_t end = members[i].first + members[i].primitive->mesh.triangles.size();
        for (std::size_t id = members[i].first; id < end; ++id) hierarchy.hidden[id / 32] |= 1U << id % 32;
    }

    std::erase_if(endless, [this](uint32_t id) { return member_of(id).is_hidden; });
}

void Tree::list_pieces(Storage& memory) {
    // The rows of shapes in one piece lie all over the heap, so they are copied together.
    const auto is_single = [](const Member& member) { return member.primitive->pieces.size() == 1; };
    for (const Member& member : members) {
        if (is_single(member)) memory.rows.insert(memory.rows.end(), member.rows, member.rows + member.row_words);
    }
    memory.pieces.reserve(primitives - triangles);
    for (const Word* next = memory.rows.data(); Member & member : members) {
        if (is_single(member)) member.rows = std::exchange(next, next + member.row_words);
        for (uint32_t i = 0; i < member.primitive->pieces.size(); ++i)
            memory.pieces.push_back({member.row(member.first + i), member.group, member.is_mapped});
    }
    pieces = memory.pieces.data();
}

void Tree::number_primitives(std::size_t& mapped_vertices) {
    std::size_t count = 0;
    for (Member& member : members) {
        member.first = static_cast<uint32_t>(count);
        count += member.primitive->mesh.triangles.size();
        if (member.is_mapped) mapped_vertices += member.primitive->mesh.vertices.size();
    }
    triangles = static_cast<uint32_t>(count);
    for (Member& member : members) {
        if (!is_mesh(member)) member.first = static_cast<uint32_t>(count);
        count += member.primitive->pieces.size();
    }
    if (count > most_primitives) {
        throw std::length_error("the scene has more than the limit of 300,000,000 primitives; use instances");
    }
    primitives = static_cast<uint32_t>(count);
}

Corners Tree::corners(uint32_t triangle) const {
    const auto& [index, member] = records[triangle];
    const Vertex* const vertices = members[member].vertices;
    return {vertices[index[0]].position, vertices[index[1]].position, vertices[index[2]].position};
}

}  // namespace lucida
