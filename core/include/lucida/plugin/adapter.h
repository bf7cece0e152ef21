/// Turns a struct with one-sample functions into a plugin with batch methods.
#pragma once

#include <lucida/plugin/description.h>
#include <lucida/plugin/gpu_adapter.h>

namespace lucida {

/// Raised whenever a plugin built against earlier headers would misbehave.
inline constexpr uint32_t abi_version = 2;

/// What a library exports as `lucida_plugin`. `abi` stays first in every version.
struct PluginEntry {
    uint32_t abi = abi_version;
    void (*declare)(Declaration&) = nullptr;
};

/// `using Cases = lucida::Cases<&T::member, count>` compiles T's loops once for each value of an enum member, so
/// that no lane pays for the branches of the other values.
template <auto Member, int Count>
struct Cases {
    static constexpr auto member = Member;
    static constexpr int count = Count;
};

/// Copies `count` structs of `size` bytes into the object's rows.
void set_rows(Object& object, const void* structs, std::size_t size, std::size_t count = 1);

namespace detail {

/// Small structs without pointers travel with their lanes, so one call serves any mix of objects.
template <class T>
inline constexpr bool travels_in_lanes = LaneValue<T> && sizeof(T) <= 256;

template <class T>
concept HasCases = requires { typename T::Cases; };

template <class T>
int case_of(const T& self) {
    if constexpr (HasCases<T>) return static_cast<int>(self.*T::Cases::member);
    return 0;
}

template <class T>
constexpr int case_count() {
    if constexpr (HasCases<T>) return T::Cases::count;
    return 1;
}

template <class T>
inline const char group_keys[case_count<T>()] = {};

template <int Case, class T>
LUCIDA_KERNEL T in_case(T self) {
    if constexpr (HasCases<T>) {
        self.*T::Cases::member = static_cast<std::remove_reference_t<decltype(self.*T::Cases::member)>>(Case);
    }
    return self;
}

/// Writes one lane's textured values over a struct's members.
void apply_textures(void* parameters, std::span<const TextureSlot> slots, Columns values, int lane);

#ifndef LUCIDA_CUDA
template <int Case = 0, class T, class In, class Out, class Kernel>
void run_vectorised(const T& self, const Batch<In, Out>& batch, Kernel kernel) {
    if constexpr (Case + 1 < case_count<T>()) {
        if (case_of(self) != Case) return run_vectorised<Case + 1>(self, batch, kernel);
    }
    if constexpr (travels_in_lanes<T>) {
        for_each(batch.count, [batch, kernel](Lane i) {
            batch.out.set(i, kernel(in_case<Case>(Lanes<T>{batch.parameters}[i]), batch.in[i]));
        });
    } else {
        for_each(batch.count,
                 [self, batch, kernel](Lane i) { batch.out.set(i, kernel(in_case<Case>(self), batch.in[i])); });
    }
}
#endif

}  // namespace detail

/// A T filled from the scene, after its `prepare(Setup&)` if it has one.
template <class T>
T configured(Setup& setup, std::vector<TextureSlot>& slots) {
    T self{};
    setup.assign(&self, slots);
    if constexpr (requires { self.prepare(setup); }) self.prepare(setup);
    return self;
}

/// The base of every adapter: holds the author's struct, and runs its functions over batches.
template <class Interface, class T>
class Adapter : public Interface {
public:
    explicit Adapter(Setup& setup) : self(configured<T>(setup, this->texture_slots)) { publish(); }
    explicit Adapter(const T& ready) : self(ready) { publish(); }

    std::span<const std::byte> struct_bytes() const { return std::as_bytes(std::span(&self, 1)); }

protected:
    /// Sets each lane's output to `kernel(const T&, const In&)`.
    template <class In, class Out, class Kernel>
    void run(const Batch<In, Out>& batch, Kernel kernel) const {
#ifdef LUCIDA_CUDA
        gpu::for_lanes(batch.count, gpu::PluginCall<T, In, Out, Kernel>{batch, kernel});
#else
        if constexpr (!detail::travels_in_lanes<T>) {
            if (this->row_words > 0) {
                T copy = self;
                for (int i = 0; i < batch.count; ++i) {
                    detail::apply_textures(&copy, this->texture_slots, batch.parameters, i);
                    batch.out.set(i, kernel(copy, batch.in[i]));
                }
                return;
            }
        }
        if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= 1024) {
            detail::run_vectorised(self, batch, kernel);
        } else {
            for (int i = 0; i < batch.count; ++i) batch.out.set(i, kernel(self, batch.in[i]));
        }
#endif
    }

    T self;

private:
    void publish() {
        bool textured = false;
        for (const TextureSlot& slot : this->texture_slots) textured |= slot.texture != ObjectId::none;
        if constexpr (detail::travels_in_lanes<T>) this->group = &detail::group_keys<T>[detail::case_of(self)];
        if (detail::travels_in_lanes<T> || textured) set_rows(*this, &self, sizeof(T));
    }
};

/// Declares a plugin whose parameters are T's and whose objects are `Made(Setup&)`.
template <class Made, class T>
void declare(Declaration& declaration, std::string_view type) {
    declaration.kind = Made::kind;
    declaration.type = type;
    declaration.create = [](Setup& setup) -> Object* { return new Made(setup); };
    Description<T> about(declaration);
    T::describe(about);
}

}  // namespace lucida

#ifdef LUCIDA_CUDA
#define LUCIDA_PLUGIN(Made, Parameters, type)                                                \
    extern "C" [[gnu::visibility("default")]] const ::lucida::gpu::CodeEntry lucida_plugin = \
        ::lucida::gpu::entry_of<Made>();
#else
/// The library's entry point. `Made` implements one of the interfaces, and `Parameters::describe` declares it.
#define LUCIDA_PLUGIN(Made, Parameters, type)                                            \
    extern "C" [[gnu::visibility("default")]] const ::lucida::PluginEntry lucida_plugin{ \
        ::lucida::abi_version,                                                           \
        [](::lucida::Declaration& declaration) { ::lucida::declare<Made, Parameters>(declaration, type); }};
#endif
