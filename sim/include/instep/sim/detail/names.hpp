#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

/// The names of enumerators, types and members. C++20 has no reflection, but GCC, Clang and Visual Studio all spell out
/// a function's template arguments in its name. A name that cannot be read is empty.
namespace instep::detail {

struct NamesBegin {};
struct NamesEnd {};

template <auto... Values>
const char* spell_values() {
    return std::source_location::current().function_name();
}

template <class... Types>
const char* spell_types() {
    return std::source_location::current().function_name();
}

/// Each reads the `count` arguments between the two marks in a function's name.
[[nodiscard]] std::vector<std::string> read_value_names(std::string_view spelling, std::size_t count);
[[nodiscard]] std::vector<std::string> read_type_names(std::string_view spelling, std::size_t count);

// Before version 20, Clang's refusal is a warning that is an error by default, and no requirement can test for it.
#if defined(__clang__) && __clang_major__ < 20
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

/// Such as "sell" for `Order::sell`, or "score" for the address of `game.score`.
template <auto... Values>
[[nodiscard]] std::vector<std::string> value_names() {
    return read_value_names(spell_values<NamesBegin{}, Values..., NamesEnd{}>(), sizeof...(Values));
}

/// `Bound` halved until it is a value of the enum. Clang refuses to cast any other to a plain enum.
template <class Enum, std::int64_t Bound>
consteval std::int64_t within_enum() {
    if constexpr (requires { typename std::integral_constant<Enum, static_cast<Enum>(Bound)>; })
        return Bound;
    else
        return within_enum<Enum, Bound / 2>();
}

/// Of the values from `First` on, whose bits are those of a `Raw`.
template <class Enum, class Raw, std::int64_t First, std::int64_t... Index>
[[nodiscard]] std::vector<std::string> enumerator_names(std::integer_sequence<std::int64_t, Index...> /*values*/) {
    return value_names<std::bit_cast<Enum>(static_cast<Raw>(First + Index))...>();
}

#if defined(__clang__) && __clang_major__ < 20
#pragma clang diagnostic pop
#endif

/// Without namespaces, such as "Id<Ship>".
template <class... Types>
[[nodiscard]] std::vector<std::string> type_names() {
    return read_type_names(spell_types<NamesBegin, Types..., NamesEnd>(), sizeof...(Types));
}

}  // namespace instep::detail
