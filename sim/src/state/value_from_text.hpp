#pragma once

#include <cstddef>
#include <string>

#include "value.hpp"

namespace instep {

/// An error lists no more choices than this.
inline constexpr std::size_t max_names_in_error = 24;

struct NamedText {
    /// What an error calls the value, such as "the setting lives".
    std::string name;
    std::string text;
};

/// Writes a boolean, a number, an enumerator or a string. Throws `Error`, naming what `type` takes, for other text.
void write_from_text(ByteWriter& out, const SchemaType& type, const NamedText& given);

}  // namespace instep
