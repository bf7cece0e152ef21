#include <lucida/render/render.h>
#include <lucida/scene/resolve.h>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: embed SCENE IMAGE\n", stderr);
        return 2;
    }
    try {
        lucida::Registry registry;
        lucida::Document document = lucida::Document::open(argv[1]);
        lucida::SceneBuilder builder(registry);
        const auto scene = builder.build(lucida::resolve(document));

        lucida::Render render(scene, {.samples = 16});
        render.run({}, [](const lucida::Progress& progress) {
            if (progress.pass_ended) std::printf("%d samples a pixel\n", progress.samples);
        });
        lucida::write_image(registry, argv[2], render.image());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
