#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/cereal_forms.hpp>

namespace instep::detail {

/// What can be done with a class whose members cannot be listed. `copy` and `clear_padding` may be null.
struct OpaqueClass {
    std::size_t size = 0;
    std::size_t alignment = 0;
    void (*make)(void* place) = nullptr;
    void (*copy)(void* place, const void* from) = nullptr;
    void (*destroy)(void* place) = nullptr;
    void (*clear_padding)(void* place) = nullptr;
};

/// A mask of the bits that hold a value: those that constructors write, and write alike in any two objects. That leaves
/// out padding, pointers to what an object owns and members that are not initialised. Each `Scratch` is left out too.
[[nodiscard]] Bytes find_value_bytes(const OpaqueClass& type);

/// `MayCopy` is false where the copy constructor might not compile, as for a type that is no part of a snapshot.
template <class T, bool MayCopy>
const Bytes& value_bytes() {
    static const Bytes mask = [] {
        OpaqueClass type{.size = sizeof(T),
                         .alignment = alignof(T),
                         .make = [](void* place) { ::new (place) T; },
                         .destroy = [](void* place) { static_cast<T*>(place)->~T(); }};
        // GCC's default constructors may clear padding, so a second test is needed.
        if constexpr (std::is_trivially_copyable_v<T>) {
#if defined(__GNUC__) && !defined(__clang__)
            type.clear_padding = [](void* place) { __builtin_clear_padding(static_cast<T*>(place)); };
#endif
            if (std::is_trivially_default_constructible_v<T> &&
                (type.clear_padding != nullptr || std::has_unique_object_representations_v<T>)) {
                type.make = [](void* place) { ::new (place) T(); };
            }
        } else if constexpr (MayCopy && std::is_copy_constructible_v<T> && !HasCerealPointers<T>) {
            type.copy = [](void* place, const void* from) { ::new (place) T(*static_cast<const T*>(from)); };
        }
        return find_value_bytes(type);
    }();
    return mask;
}

}  // namespace instep::detail
