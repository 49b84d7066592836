#pragma once

#include <cstddef>
#include <type_traits>

#include <instep/sim/detail/aggregate.hpp>
#include <instep/sim/detail/shape.hpp>

/// Why a type cannot be saved, and what to write in its place.
namespace instep::detail {

/// In a list of members, the refused wrapper `cereal::make_size_tag`.
struct SizeTagInSerialize {};

/// With `IsError`, it is a compile error too. `Member` is there for the compiler to print.
template <class T, bool IsError = false, auto Member = 0>
constexpr const char* remedy_for() {
#define INSTEP_REMEDY(text)                   \
    static_assert(!IsError, "Instep: " text); \
    return text
    if constexpr (std::is_floating_point_v<T> && PortableNumber<T>) {
        INSTEP_REMEDY(
            "floats round differently on each platform. Use instep::Fixed, or declare "
            "`static constexpr bool allow_floats = true;` in a game whose float maths is deterministic.");
    } else if constexpr (std::is_pointer_v<T>) {
        INSTEP_REMEDY(
            "a raw pointer cannot be saved. Store an id, a std::unique_ptr, a std::shared_ptr or a std::weak_ptr.");
    } else if constexpr (SmartPointer<T> && !points_at_one<T>) {
        INSTEP_REMEDY("this pointer does not tell its object's size. Use a std::vector.");
    } else if constexpr (SmartPointer<T>) {
        INSTEP_REMEDY("to save a pointer, include <cereal/types/memory.hpp> where the game is defined.");
    } else if constexpr (requires { typename T::hasher; }) {
        INSTEP_REMEDY(
            "unordered containers iterate differently on each platform. Use std::map, std::set or a sorted vector.");
    } else if constexpr (requires { requires OrderedByAddress<T>; }) {
        INSTEP_REMEDY("addresses differ on each machine. Give this container a comparator that orders by an id.");
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        INSTEP_REMEDY("this type's size differs between platforms. Use a <cstdint> integer or instep::Fixed.");
    } else if constexpr (std::same_as<T, SizeTagInSerialize>) {
        INSTEP_REMEDY("serialize must always list the same members. For a loop, split it into save and load.");
    } else if constexpr (requires { requires form_of<T> == Form::ambiguous; }) {
        INSTEP_REMEDY(
            "this type has several of cereal's functions. Keep one, or choose with "
            "CEREAL_SPECIALIZE_FOR_ALL_ARCHIVES.");
    } else {
        INSTEP_REMEDY(
            "this type has no serialize. Add `template <class Archive> "
            "void serialize(Archive& archive) { archive(CEREAL_NVP(member), ...); }`.");
    }
#undef INSTEP_REMEDY
}

template <class Wanted>
struct AddressOfMember {
    template <class... Members>
    constexpr MemberAddress operator()(const Members&... members) const {
        const void* found = nullptr;
        ((found = found == nullptr && std::same_as<Members, Wanted> ? std::addressof(members) : found), ...);
        return {found};
    }
};

/// A constant that the compiler spells with the name of the first `Member` in `Owner`, if that is a plain struct.
template <class Owner, class Member>
consteval auto member_for_message() {
    if constexpr (requires {
                      requires Bindable<Owner>;
                      spell_values<with_members(unmade<Owner>.value, AddressOfMember<Member>{})>();
                  })
        return with_members(unmade<Owner>.value, AddressOfMember<Member>{});
    else
        return 0;
}

}  // namespace instep::detail
