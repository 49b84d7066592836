#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <cereal/cereal.hpp>
#include <cereal/types/base_class.hpp>

#include <instep/sim/detail/find_serialize.hpp>
#include <instep/sim/detail/optional_members.hpp>
#include <instep/sim/fixed.hpp>

/// How the archives see a C++ type. They handle numbers and containers themselves, and hand only structs back to the
/// user's cereal `serialize`.
namespace instep::detail {

enum class Shape : std::uint8_t {
    refused,
    boolean,
    number,  ///< An integer, an enum, `Fixed` or a float.
    flags,
    string,
    array,
    sequence,
    set,
    map,
    optional,
    variant,
    tuple,
    structure
};

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_std_array<std::array<T, Size>> = true;

template <class T>
concept BoundedEnum = std::is_enum_v<T> && requires { T::count; };

/// Without a fixed underlying type, compilers disagree on an enum's sign and most bit patterns are undefined.
template <class T>
concept FixedEnum = std::is_enum_v<T> && requires(std::underlying_type_t<T> raw) { T{raw}; };

template <class T>
consteval Shape refuse() {
    if constexpr (std::is_pointer_v<T> || requires { typename T::element_type; }) {
        static_assert(allowed<T>, "Instep: a pointer cannot be part of the state. Store an id or an index.");
    } else if constexpr (requires { typename T::hasher; }) {
        static_assert(allowed<T>,
                      "Instep: unordered containers iterate differently on each platform. "
                      "Use std::map, std::set or a sorted vector.");
    } else if constexpr (std::is_enum_v<T>) {
        static_assert(allowed<T>, "Instep: give this enum an underlying type, as in `enum Kind : std::uint8_t`.");
    } else if constexpr (std::is_arithmetic_v<T>) {
        static_assert(allowed<T>,
                      "Instep: this type's size differs between platforms. "
                      "Use a <cstdint> integer or instep::Fixed.");
    } else if constexpr (std::is_array_v<T>) {
        static_assert(allowed<T>, "Instep: use std::array in place of a built-in array.");
    } else {
        static_assert(allowed<T>,
                      "Instep: this type has no serialize. Add `template <class Archive> "
                      "void serialize(Archive& archive) { archive(CEREAL_NVP(member), ...); }`.");
    }
    return Shape::refused;
}

template <class T>
consteval Shape classify() {
    constexpr bool portable_number =
        std::is_arithmetic_v<T> && !std::same_as<T, wchar_t> && !std::same_as<T, long double>;
    constexpr bool is_ordered = requires { typename T::key_compare; };

    if constexpr (std::same_as<T, bool>)
        return Shape::boolean;
    else if constexpr (portable_number || FixedEnum<T> || std::same_as<T, Fixed>)
        return Shape::number;
    else if constexpr (requires { T::flag_names(); })
        return Shape::flags;
    else if constexpr (std::same_as<T, std::string>)
        return Shape::string;
    else if constexpr (is_std_array<T>)
        return Shape::array;
    else if constexpr (is_instance<T, std::optional>)
        return Shape::optional;
    else if constexpr (is_instance<T, std::variant>)
        return Shape::variant;
    else if constexpr (is_instance<T, std::pair> || is_instance<T, std::tuple>)
        return Shape::tuple;
    else if constexpr (HasMemberSerialize<T> || HasFreeSerialize<T> || std::same_as<T, std::monostate>)
        return check_serialize<T>() ? Shape::structure : Shape::refused;
    else if constexpr (is_ordered && requires { typename T::mapped_type; })
        return Shape::map;
    else if constexpr (is_ordered)
        return Shape::set;
    else if constexpr (requires(T& list, typename T::value_type item) { list.push_back(std::move(item)); })
        return Shape::sequence;
    else
        return refuse<T>();
}

template <class T>
inline constexpr Shape shape_of = classify<T>();

/// The type that stands for a `Shape::number` in a snapshot.
template <class T>
constexpr auto to_raw(T value) {
    if constexpr (std::same_as<T, Fixed>)
        return value.raw();
    else if constexpr (std::is_enum_v<T>)
        return to_raw(static_cast<std::underlying_type_t<T>>(value));
    else if constexpr (std::same_as<T, char>)
        return static_cast<std::uint8_t>(value);
    else
        return value;
}

template <class T>
using RawOf = decltype(to_raw(std::declval<T>()));

template <class T>
constexpr T from_raw(RawOf<T> raw) {
    if constexpr (std::same_as<T, Fixed>)
        return Fixed::from_raw(raw);
    else
        return static_cast<T>(raw);
}

/// The face that an archive shows to a user's `serialize`. `Self` supplies `member(name, value)`.
template <class Self>
class Archive {
public:
    template <class... Members>
    void operator()(Members&&... members) {
        (visit(members), ...);
    }

protected:
    /// cereal has one `serialize` for both directions, so saving must cast `const` away. It writes nothing.
    template <class T>
    void walk_members(const T& value) {
        auto& self = static_cast<Self&>(*this);
        auto& members = const_cast<T&>(value);
        if constexpr (HasMemberSerialize<T> && !HasOwnFreeSerialize<T>)
            cereal::access::member_serialize(self, members);
        else if constexpr (HasFreeSerialize<T>)
            serialize(self, members);
    }

private:
    template <class T>
    void visit(T& member) {
        if constexpr (is_instance<T, cereal::NameValuePair>) {
            static_cast<Self&>(*this).member(member.name, member.value);
        } else if constexpr (is_instance<T, cereal::base_class>) {
            walk_members(*member.base_ptr);
        } else {
            static_assert(allowed<T>, "Instep: name every member, as in `archive(CEREAL_NVP(member))`.");
        }
    }
};

}  // namespace instep::detail
