#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace instep {

/// Text that is already one line of valid JSON.
struct RawJson {
    std::string text;
};

/// A named value in an event or a log line, as in `{"seat", 3}`. Names are our own plain words; values may be anyone's.
struct Field {
    Field(std::string_view key, std::string_view text);
    Field(std::string_view key, double number);
    Field(std::string_view key, RawJson raw) : name{key}, json{std::move(raw.text)} {}
    template <std::same_as<bool> Flag>
    Field(std::string_view key, Flag flag) : name{key}, json{flag ? "true" : "false"} {}
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Field(std::string_view key, Integer number) : name{key}, json{std::to_string(number)} {}
    template <class T>
    Field(std::string_view key, const std::optional<T>& value)
        : Field{value ? Field{key, *value} : Field{key, RawJson{"null"}}} {}

    std::string name;
    std::string json;
};

using Fields = std::vector<Field>;

/// One line, with the fields in the order given.
[[nodiscard]] std::string json_object(const Fields& fields);
/// Of elements that are JSON already.
[[nodiscard]] RawJson json_array(const std::vector<std::string>& elements);

}  // namespace instep
