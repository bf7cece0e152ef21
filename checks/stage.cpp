#include "stage.h"

#include <lucida/scene/resolve.h>

#include <algorithm>

#include "checks.h"

namespace lucida::checks {
namespace {

/// In the order in which the stage lists them.
enum Part { integrator, camera, ball, ground, sky, sun };

constexpr const char* stage_xml = R"(<scene version="3.0.0">
    <integrator type="path"><integer name="max_depth" value="8"/></integrator>
    <sensor type="perspective">
        <float name="fov" value="36"/>
        <transform name="to_world"><lookat origin="2, 2, 4" target="0, -0.1, 0" up="0, 1, 0"/></transform>
        <sampler type="sobol"/>
        <film type="hdrfilm"/>
    </sensor>
    <shape type="sphere">
        <bsdf type="twosided">
            <bsdf type="roughplastic"><rgb name="diffuse_reflectance" value="0.7, 0.25, 0.06"/></bsdf>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale value="12"/><rotate x="1" angle="-90"/><translate y="-1.001"/></transform>
        <bsdf type="diffuse">
            <texture type="checkerboard" name="reflectance">
                <transform name="to_uv"><scale x="12" y="12"/></transform>
            </texture>
        </bsdf>
    </shape>
    <emitter type="constant"><rgb name="radiance" value="0.45, 0.5, 0.6"/></emitter>
    <emitter type="point">
        <point name="position" value="-3, 8, 7"/><rgb name="intensity" value="260, 240, 210"/>
    </emitter>
</scene>)";

NodePtr plain(Kind kind, const char* type) { return std::make_shared<Node>(Node{.kind = kind, .type = type}); }

/// A copy of `parent` that holds `child` instead of any other object of its kind.
NodePtr holding(const NodePtr& parent, const NodePtr& child, const char* name = "") {
    auto copy = std::make_shared<Node>(*parent);
    std::erase_if(copy->properties, [&](const Property& property) {
        const auto* nested = std::get_if<NodePtr>(&property.value);
        return nested != nullptr && (*nested)->kind == child->kind;
    });
    copy->properties.push_back({name, child});
    return copy;
}

NodePtr standing_in(const Node& usual, const Node& object) {
    auto copy = std::make_shared<Node>(object);
    copy->set("to_world", usual.find("to_world")->value);
    return holding(holding(copy, usual.child(Kind::film)), usual.child(Kind::sampler));
}

void place(std::vector<NodePtr>& parts, const NodePtr& object) {
    switch (object->kind) {
        case Kind::primitive: {
            const bool takes_material = !object->child(Kind::material) && !object->child(Kind::primitive);
            parts[ball] = takes_material ? holding(object, parts[ball]->child(Kind::material)) : object;
            break;
        }
        case Kind::material:
            parts[ball] = holding(parts[ball], object);
            break;
        case Kind::texture:
            place(parts, holding(plain(Kind::material, "diffuse"), object, "reflectance"));
            break;
        case Kind::camera:
            parts[camera] = standing_in(*parts[camera], *object);
            break;
        case Kind::integrator:
            parts[integrator] = object;
            break;
        case Kind::light:
            parts.resize(sky);
            parts.push_back(object);
            break;
        case Kind::sampler:
        case Kind::film:
            parts[camera] = holding(parts[camera], object);
            break;
        case Kind::filter:
            place(parts, holding(parts[camera]->child(Kind::film), object));
            break;
        case Kind::medium:
            parts[integrator] = plain(Kind::integrator, "volpath");
            parts[ball] = holding(holding(parts[ball], plain(Kind::material, "null")), object, "interior");
            break;
        case Kind::phase:
            place(parts, holding(plain(Kind::medium, "homogeneous"), object));
            break;
        case Kind::volume:
            place(parts, holding(plain(Kind::medium, "heterogeneous"), object, "sigma_t"));
            break;
        default:
            break;
    }
}

const char* usual_type(Kind kind) {
    switch (kind) {
        case Kind::primitive:
            return "sphere";
        case Kind::material:
            return "diffuse";
        case Kind::texture:
            return "checkerboard";
        default:
            return nullptr;
    }
}

NodePtr find_in(const NodePtr& node, const Declaration& wanted) {
    if (node->kind == wanted.kind && node->type == wanted.type) return node;
    for (const Property& property : node->properties) {
        const auto* nested = std::get_if<NodePtr>(&property.value);
        if (NodePtr found = nested != nullptr ? find_in(*nested, wanted) : nullptr) return found;
    }
    return nullptr;
}

}  // namespace

std::shared_ptr<const Scene> staged(SceneBuilder& builder, const NodePtr& object) {
    Document document = Document::from_text(stage_xml, "stage");
    ResolvedScene scene = resolve(document);
    place(scene.objects, object);
    try {
        return builder.build(scene);
    } catch (const SceneError&) {
        if (object->kind != Kind::light) throw;
    }
    // Only the light itself knows that it needs a surface.
    scene.objects.pop_back();
    scene.objects[ball] = holding(scene.objects[ball], object);
    return builder.build(scene);
}

Node example_of(const Declaration& declaration, const ResolvedScene& examples) {
    for (const NodePtr& object : examples.objects) {
        if (object->kind == declaration.kind && object->type == declaration.type) return *object;
    }
    for (const NodePtr& object : examples.objects) {
        if (const NodePtr found = find_in(object, declaration)) return *found;
    }
    Node node{.kind = declaration.kind, .type = std::string(declaration.type)};
    for (const Parameter& parameter : declaration.parameters) {
        const bool nests = parameter.type == ParameterType::object || parameter.type == ParameterType::objects ||
                           parameter.texture != TextureUse::none;
        const char* type = usual_type(parameter.nested);
        if (parameter.is_required && nests && type != nullptr) node.set(parameter.name, plain(parameter.nested, type));
    }
    return node;
}

}  // namespace lucida::checks
