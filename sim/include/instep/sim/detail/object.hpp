#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <cereal/cereal.hpp>

#include <instep/sim/collider.hpp>
#include <instep/sim/vec2.hpp>

namespace instep {

/// What a `World` holds: a struct with a place, a size, a name for its group, and `serialize`. It may also declare:
///
///     static constexpr Outline outline = Outline::box;    // A circle otherwise.
///     static constexpr bool fast = true;                  // Collides along its whole path in a tick.
///     void update(Context& context);
///     void touch(Other& other, Touch touch, Context& context);    // For each `Collide<This, Other>`.
template <class T>
concept Object = std::semiregular<T> && requires(T object) {
    { T::group } -> std::convertible_to<const char*>;
    { object.position } -> std::same_as<Vec2&>;
    { object.scale } -> std::same_as<Vec2&>;
};

enum class Touch : std::uint8_t {
    enter,  ///< They overlap, and did not on the tick before.
    stay,   ///< They still overlap.
    exit,   ///< They no longer do, or one has been removed. Every `enter` has exactly one.
};

/// Names one object, in snapshots and across rollbacks. Ids rise in order of spawning and are never used again, so an
/// old one finds nothing. The default names no object.
template <class T>
struct Id {
    std::uint64_t value = 0;

    explicit operator bool() const { return value != 0; }
    friend auto operator<=>(Id, Id) = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(value));
    }
};

template <class T>
concept FastObject = Object<T> && T::fast;

template <Object T>
[[nodiscard]] consteval Outline outline_of() {
    if constexpr (requires { T::outline; })
        return T::outline;
    else
        return Outline::circle;
}

template <Object T>
[[nodiscard]] constexpr Collider collider_of(const T& object) {
    return {object.position, object.scale, outline_of<T>()};
}

}  // namespace instep
