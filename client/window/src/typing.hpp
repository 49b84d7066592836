#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace instep {

/// Appends the characters of `typed` that fit in `max_bytes`. A '\b' removes the last character, and other control
/// characters are dropped.
void apply_typing(std::string& text, std::string_view typed, std::size_t max_bytes);

}  // namespace instep
