/// Any bytes resolve or are refused with a SceneError; undoing a splice and resolving again change nothing.
#include <lucida/scene/resolve.h>
#include <lucida/scene/write_xml.h>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace lucida;
    const std::string text(data, data + size);
    Document document = Document::from_text(text, "/nonexistent/scene.xml");
    document.apply(document.apply({{.offset = size / 3, .length = size / 3, .text = "<shape/>"}}));
    if (document.files()[0].text != text) std::abort();
    try {
        LiveResolver live;
        const std::string written = to_xml(resolve(document));
        live.resolve(document);
        if (to_xml(live.resolve(document)) != written) std::abort();
    } catch (const SceneError&) {
        return 0;
    }
    return 0;
}
