#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "value.hpp"

/// Values as short lines of ASCII, safe for a terminal whatever the bytes hold.
namespace instep {

/// A boolean or a number, in the fewest digits that give it back.
[[nodiscard]] std::string number_text(const Value& value);

/// Any value, such as `{id: 7, position: {x: 1.5, y: 2}}`, cut off with "..." after about 60 characters.
[[nodiscard]] std::string summarize(const Value& value);

/// Two unequal values of one type, each with enough digits, or the right part of its string, to show how they differ.
[[nodiscard]] std::pair<std::string, std::string> contrast(const Value& left, const Value& right);

/// `text` with every byte outside printable ASCII written as \xNN.
[[nodiscard]] std::string escape_bytes(std::string_view text);

/// "1 tick", "216,000 ticks". The noun's plural must end in a plain s.
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace instep
