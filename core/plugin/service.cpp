#include <lucida/plugin/service.h>

#include <algorithm>

namespace lucida {
namespace {

class SetupWithoutScene final : public Setup {
public:
    bool given(std::string_view /*parameter*/) const override { return false; }
    [[noreturn]] void fail(std::string_view /*parameter*/, std::string_view cause) const override {
        throw PluginError(std::string(cause));
    }
    void warn(std::string_view /*cause*/) override {}
    const Bitmap& bitmap(std::string_view /*path*/) override { refuse(); }
    float aspect() const override { refuse(); }
    void assign(void* /*parameters*/, std::vector<TextureSlot>& /*slots*/) override {}

private:
    void* allocate_bytes(std::size_t /*size*/) override { refuse(); }
    const Object& object(ObjectId /*id*/) const override { refuse(); }
    [[noreturn]] static void refuse() { throw PluginError("a plugin that stands in no scene asked for part of one"); }
};

}  // namespace

std::unique_ptr<Object> make_service(Registry& registry, Kind kind, std::string_view type) {
    SetupWithoutScene setup;
    return std::unique_ptr<Object>(registry.get(kind, type).declaration.create(setup));
}

bool has_service(const Registry& registry, Kind kind, std::string_view type) {
    return std::ranges::binary_search(registry.types(kind), type);
}

}  // namespace lucida
