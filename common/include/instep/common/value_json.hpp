#pragma once

#include <cstdint>
#include <string>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/schema.hpp>

namespace instep {

enum class JsonStyle : std::uint8_t {
    one_line,
    /// A line for each member, except that a value which holds only numbers and strings stays on one.
    indented
};

enum class JsonEnums : std::uint8_t {
    numbers,
    /// An enumerator is its name, and a variant also has a `type`, where the schema knows them.
    names
};

/// An encoded value as JSON. A struct is an object; a list or a set is an array, as are the names of keys that are
/// down; a map is an array of `{"key", "value"}`; a variant is `{"index", "value"}`; an empty optional is null.
/// Numbers are exact. Throws `DecodeError` if the bytes do not fit the schema.
[[nodiscard]] std::string to_json(const Schema& schema, ByteView value, JsonStyle style = JsonStyle::one_line,
                                  JsonEnums enums = JsonEnums::numbers);

}  // namespace instep
