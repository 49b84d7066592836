#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <instep/sim/detail/cereal_forms.hpp>
#include <instep/sim/detail/optional_members.hpp>
#include <instep/sim/detail/stand_in.hpp>
#include <instep/sim/fixed.hpp>

namespace instep {
template <class Engine>
class External;
}  // namespace instep

/// How the archives see a C++ type. They handle numbers, containers and pointers themselves, and hand only classes back
/// to the user's cereal functions.
namespace instep::detail {

enum class Shape : std::uint8_t {
    refused,
    boolean,
    number,  ///< An integer, an enum, a fixed-point number or a float.
    flags,
    string,
    array,
    sequence,
    block,  ///< What `cereal::binary_data` points at.
    set,
    map,
    optional,
    variant,
    tuple,
    stand_in,
    structure,  ///< Its `serialize` always lists the same members.
    record,     ///< Its `save` may list any, so each is saved with its name and type.
    unique_pointer,
    shared_pointer,
    weak_pointer,
    engine
};

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_std_array<std::array<T, Size>> = true;

template <class Container>
using IteratorOf = decltype(std::begin(std::declval<Container&>()));
template <class Container>
using ElementOf = std::iter_value_t<IteratorOf<Container>>;
template <class Pointer>
using PointeeOf = std::remove_const_t<typename Pointer::element_type>;

template <class Element>
struct Block : std::span<Element> {};

template <class T>
concept BoundedEnum = std::is_enum_v<T> && requires { T::count; };

/// Compilers disagree on the sign of any other enum, so that is saved as an `int32_t`.
template <class T>
concept FixedEnum = std::is_enum_v<T> && requires(std::underlying_type_t<T> raw) { T{raw}; };

template <class T>
concept PortableNumber = (std::is_arithmetic_v<T> && !std::same_as<T, wchar_t> && !std::same_as<T, long double>) ||
                         FixedEnum<T> || (std::is_enum_v<T> && sizeof(T) == sizeof(std::int32_t)) || FixedPoint<T>;

template <class T>
concept SmartPointer =
    is_instance<T, std::unique_ptr> || is_instance<T, std::shared_ptr> || is_instance<T, std::weak_ptr>;

template <class T>
inline constexpr bool points_at_one = false;
template <template <class...> class Pointer, class Object, class... Deleter>
inline constexpr bool points_at_one<Pointer<Object, Deleter...>> = !std::is_array_v<Object> && !std::is_void_v<Object>;

template <class T, class Compare = typename T::key_compare>
concept OrderedByAddress =
    SmartPointer<typename T::key_type> &&
    (is_instance<Compare, std::less> || is_instance<Compare, std::greater> || is_instance<Compare, std::owner_less>);

template <class T>
consteval Shape classify_container() {
    constexpr bool is_ordered = requires { typename T::key_compare; };
    if constexpr (is_ordered && !requires { requires OrderedByAddress<T>; })
        return requires { typename T::mapped_type; } ? Shape::map : Shape::set;
    else if constexpr (requires(T& list, typename T::value_type item) { list.push_back(std::move(item)); })
        return Shape::sequence;
    else
        return Shape::refused;
}

template <class T>
consteval Shape classify_class() {
    constexpr Form form = form_of<T>;
    // cereal has a `save` for every standard container, which is slower than ours and takes unordered ones too.
    constexpr bool is_standard =
        requires { typename T::allocator_type; } &&
        (requires { typename T::hasher; } || requires { typename T::key_compare; } || classify_container<T>() != Shape::refused);
    if constexpr (form == Form::member_serialize || form == Form::free_serialize)
        return Shape::structure;
    else if constexpr (HasStandIn<T>)
        return Shape::stand_in;
    else if constexpr (form == Form::member_pair || (form == Form::free_pair && !is_standard))
        return Shape::record;
    else
        return form == Form::ambiguous ? Shape::refused : classify_container<T>();
}

template <class T>
consteval Shape classify() {
    if constexpr (std::same_as<T, bool>)
        return Shape::boolean;
    else if constexpr (PortableNumber<T>)
        return Shape::number;
    else if constexpr (is_std_array<T> || std::is_bounded_array_v<T>)
        return Shape::array;
    else if constexpr ((!std::is_class_v<T> && !std::is_union_v<T>) || (SmartPointer<T> && !points_at_one<T>))
        return Shape::refused;
    else if constexpr (requires { T::flag_names(); })
        return Shape::flags;
    else if constexpr (std::same_as<T, std::string>)
        return Shape::string;
    else if constexpr (is_instance<T, std::optional>)
        return Shape::optional;
    else if constexpr (is_instance<T, std::variant>)
        return Shape::variant;
    else if constexpr (is_instance<T, std::pair> || is_instance<T, std::tuple>)
        return Shape::tuple;
    else if constexpr (std::same_as<T, std::monostate>)
        return Shape::structure;
    else if constexpr (is_instance<T, Block>)
        return Shape::block;
    else if constexpr (is_instance<T, External>)
        return Shape::engine;
    else if constexpr (!SmartPointer<T>)
        return classify_class<T>();
    else if constexpr (is_instance<T, std::unique_ptr>)
        return Shape::unique_pointer;
    else
        return is_instance<T, std::shared_ptr> ? Shape::shared_pointer : Shape::weak_pointer;
}

template <class T>
inline constexpr Shape shape_of = classify<T>();

/// A structure is described from a default value. Where none can be had, it is saved as a record, which describes
/// itself: as a member of a record, or as the object of a pointer.
template <class T>
inline constexpr Shape item_shape_of =
    shape_of<T> == Shape::structure && !std::is_default_constructible_v<T> ? Shape::record : shape_of<T>;
template <class T>
inline constexpr Shape object_shape_of =
    shape_of<T> == Shape::structure && HasLoadAndConstruct<T> ? Shape::record : shape_of<T>;

[[nodiscard]] constexpr bool is_pointer(Shape shape) {
    return shape == Shape::unique_pointer || shape == Shape::shared_pointer || shape == Shape::weak_pointer;
}

/// The type that stands for a `Shape::number` in a snapshot.
template <class T>
constexpr auto to_raw(const T& value) {
    if constexpr (FixedPoint<T>)
        return value.raw();
    else if constexpr (FixedEnum<T>)
        return to_raw(static_cast<std::underlying_type_t<T>>(value));
    else if constexpr (std::is_enum_v<T>)
        return std::bit_cast<std::int32_t>(value);
    else if constexpr (std::same_as<T, char>)
        return static_cast<std::uint8_t>(value);
    else
        return value;
}

template <class T>
using RawOf = decltype(to_raw(std::declval<T>()));

/// C++ has no way to ask for the range of a plain enum, and casting a number outside it is undefined. Copying is not.
template <class T>
void set_raw(T& value, RawOf<T> raw) {
    if constexpr (FixedPoint<T>)
        value = T::from_raw(raw);
    else if constexpr (std::is_enum_v<T> && !FixedEnum<T>)
        std::memcpy(&value, &raw, sizeof raw);
    else
        value = static_cast<T>(raw);
}

}  // namespace instep::detail
