#pragma once

#include <cstddef>
#include <source_location>
#include <string>
#include <string_view>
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

/// Such as "sell" for `Order::sell`, or "score" for the address of `game.score`.
template <auto... Values>
[[nodiscard]] std::vector<std::string> value_names() {
    return read_value_names(spell_values<NamesBegin{}, Values..., NamesEnd{}>(), sizeof...(Values));
}

/// Without namespaces, such as "Id<Ship>".
template <class... Types>
[[nodiscard]] std::vector<std::string> type_names() {
    return read_type_names(spell_types<NamesBegin, Types..., NamesEnd>(), sizeof...(Types));
}

}  // namespace instep::detail
