#include "scene_arguments.h"

namespace lucida::cli {

void SceneArguments::declare(Arguments& arguments) {
    arguments.add("SCENE", "", "A scene file in Mitsuba's XML format", into(file), Count::required);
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

std::shared_ptr<const Scene> SceneArguments::load(SceneBuilder& builder) const {
    auto scene = builder.build(resolve());
    for (const std::string& warning : scene->warnings()) warn(warning);
    return scene;
}

}  // namespace lucida::cli
