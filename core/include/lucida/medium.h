/// Media: `<medium>`, such as fog, smoke or milk. The integrator tracks rays through them. A medium's struct has
///
///     Coefficients coefficients() const;               its `from_volume` parameters hold their values at the point
///
/// or, if it varies by itself,
///
///     Coefficients coefficients(Vec3 position) const;
///     float majorant() const;                          no extinction is greater; volumes are at their maximum
///
/// and may have
///
///     void prepare(Setup&);
///     Ref<Phase> phase;                                default: even in all directions
///
/// A medium ends with the box of a volume without which it would be clear.
#pragma once

#include <lucida/phase.h>
#include <lucida/volume.h>

#include <cstring>

namespace lucida {

/// Per unit of length.
struct Coefficients {
    Color extinction{};
    Color scattering{};
};

/// All that an integrator can know of a medium without asking it about a point.
struct MediumExtent {
    Coefficients uniform{};  ///< Zero if it varies.
    float majorant = 0;      ///< Zero unless it varies.
    Ref<Phase> phase{};
    Cuboid box{};
};

class Medium : public Object {
public:
    static constexpr Kind kind = Kind::medium;

    MediumExtent extent;

    virtual void coefficients(const Batch<Vec3, Coefficients>& batch) const = 0;
};

template <class T>
class MediumAdapter final : public Adapter<Medium, T> {
    static constexpr bool varies_itself = requires(const T& medium) { medium.coefficients(Vec3{}); };

public:
    explicit MediumAdapter(Setup& setup) : Adapter<Medium, T>(setup) {
        T densest = this->self;
        bool varies = varies_itself;
        for (const TextureSlot& slot : this->texture_slots) {
            if (slot.texture == ObjectId::none) continue;
            const VolumeExtent& volume = setup[Ref<Volume>{slot.texture}].extent;
            densest = with(densest, slot, volume.maximum);
            varies |= !volume.uniform;
        }
        for (const TextureSlot& slot : this->texture_slots) {
            if (slot.texture != ObjectId::none && majorant_of(with(densest, slot, 0)) == 0) {
                this->extent.box = setup[Ref<Volume>{slot.texture}].extent.box;
            }
        }
        if (!is_finite(majorant_of(densest))) setup.fail("", "the medium's extinction is too large for a float");
        this->extent.majorant = varies ? majorant_of(densest) : 0;
        if (!varies) this->extent.uniform = at(densest, {});
        if constexpr (requires { this->self.phase; }) this->extent.phase = this->self.phase;
    }

    void coefficients(const Batch<Vec3, Coefficients>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& medium, Vec3 position) { return at(medium, position); });
    }

private:
    LUCIDA_KERNEL static Coefficients at(const T& medium, [[maybe_unused]] Vec3 position) {
        if constexpr (varies_itself) {
            return medium.coefficients(position);
        } else {
            return medium.coefficients();
        }
    }

    static float majorant_of(const T& medium) {
        if constexpr (varies_itself) {
            return medium.majorant();
        } else {
            return max_component(medium.coefficients().extinction);
        }
    }

    static T with(T medium, const TextureSlot& slot, Color value) {
        if (slot.use != TextureUse::color) value = luminance(value);
        std::memcpy(reinterpret_cast<char*>(&medium) + slot.word * sizeof(Word), &value,
                    words_for(slot.use) * sizeof(Word));
        return medium;
    }
};

}  // namespace lucida

#define LUCIDA_MEDIUM(T, type) LUCIDA_PLUGIN(::lucida::MediumAdapter<T>, T, type)
