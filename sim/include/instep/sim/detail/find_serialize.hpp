#pragma once

#include <concepts>
#include <cstdint>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/optional_members.hpp>

/// Which of a type's cereal functions the archives call. What a type declares for itself outranks what it inherits.
namespace instep::detail {

/// Stands in for every archive when asking whether a type has a `serialize`.
struct AnyArchive {
    template <class... Members>
    void operator()(const Members&... /*members*/) {}
};

template <class T>
concept HasMemberSerialize =
    requires(AnyArchive& archive, T& value) { cereal::access::member_serialize(archive, value); };
template <class T>
concept HasFreeSerialize = requires(AnyArchive& archive, T& value) { serialize(archive, value); };

/// Each function here is a better match than one written for a base of `T`, and a worse one than one written for `T`.
namespace own_functions {

struct NoSerialize {};

template <class Archive, class T>
NoSerialize serialize(Archive&, T&);
template <class Archive, class T>
NoSerialize serialize(Archive&, T&, std::uint32_t);
template <class Archive, class T>
NoSerialize load(Archive&, T&);
template <class Archive, class T>
NoSerialize load(Archive&, T&, std::uint32_t);

template <class T, class... Version>
concept HasSerialize = requires(AnyArchive& archive, T& value, Version... version) {
    { serialize(archive, value, version...) } -> std::same_as<void>;
};
template <class T, class... Version>
concept HasLoad = requires(AnyArchive& archive, T& value, Version... version) {
    { load(archive, value, version...) } -> std::same_as<void>;
};

}  // namespace own_functions

template <class T>
concept HasOwnFreeSerialize = own_functions::HasSerialize<T>;

/// The class that declares the member `serialize` of `T`, which must be public for this to be known.
template <class T>
using SerializeOwner = std::remove_pointer_t<decltype(declaring_class(&T::template serialize<AnyArchive>))>;

template <class T>
concept InheritsSerialize = (!std::same_as<SerializeOwner<T>, T>);

template <class T>
concept HasOtherCerealFunctions =
    own_functions::HasLoad<T> || own_functions::HasLoad<T, std::uint32_t> ||
    own_functions::HasSerialize<T, std::uint32_t> ||
    requires(AnyArchive& archive, T& value) { cereal::access::member_load(archive, value); } ||
    requires(AnyArchive& archive, T& value) { cereal::access::member_load(archive, value, std::uint32_t{}); } ||
    requires(const AnyArchive& archive, const T& value) { cereal::access::member_save_minimal(archive, value); };

/// For a type that has a `serialize`: false, with a compile error, if that would hide something else that it declares.
template <class T>
consteval bool check_serialize() {
    if constexpr (HasMemberSerialize<T> && HasOwnFreeSerialize<T> && !InheritsSerialize<T>) {
        static_assert(allowed<T>, "Instep: this type has both a member and a free serialize. Keep one of them.");
    } else if constexpr (InheritsSerialize<T> && !HasOwnFreeSerialize<T> && HasOtherCerealFunctions<T>) {
        static_assert(allowed<T>,
                      "Instep: only `serialize(archive)` is called, and this type inherits it. "
                      "Give it one of its own, in place of save and load or a version.");
    } else {
        return true;
    }
    return false;
}

}  // namespace instep::detail
