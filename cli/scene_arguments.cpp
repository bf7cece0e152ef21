#include "scene_arguments.h"

#include <lucida/scene/import.h>

namespace lucida::cli {

void SceneArguments::declare(Arguments& arguments) {
    arguments.add("SCENE", "",
                  "A scene file in Mitsuba's XML format; to render or check, also a glTF, OBJ, FBX, PLY or STL model",
                  into(file), Count::required);
    const auto define = [this](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos) throw UsageError("name=value");
        definitions[text.substr(0, equals)] = text.substr(equals + 1);
    };
    arguments.add("-D,--define", "NAME=VALUE", "Set $NAME in the scene; may be repeated", define, Count::any);
}

ResolvedScene SceneArguments::resolve() const {
    Document document = Document::open(file);
    return lucida::resolve(document, definitions);
}

std::shared_ptr<const Scene> SceneArguments::load(Registry& registry, SceneBuilder& builder) const {
    if (!is_model(file)) return builder.build(resolve());
    if (!definitions.empty()) throw UsageError("-D sets a scene's parameters, and a model has none");
    const TemporaryFolder folder;
    return builder.build(import_model(registry, file, folder.path() / "model.xml"));
}

void warn_about(const Scene& scene) {
    for (const std::string& warning : scene.warnings()) warn(warning);
}

}  // namespace lucida::cli
