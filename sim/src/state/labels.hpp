#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "value.hpp"

/// The names of enumerators and of variants' alternatives, and how they carry a meaning from one schema to another.
namespace instep {

/// Null if there is none.
[[nodiscard]] const SchemaLabel* find_label(const SchemaType& type, std::int64_t value);
[[nodiscard]] const SchemaLabel* find_label(const SchemaType& type, std::string_view name);
/// Of an enum's value, or of the alternative that a variant holds.
[[nodiscard]] const SchemaLabel* label_of(const Value& value);

/// Whether they are equal, and have the same labels too.
[[nodiscard]] bool is_identical(const Schema& left, const Schema& right);

/// The alternative of `variant` that has the name of one of `old_variant`'s. For one with no name, as in a file that
/// stores none, its fields and its place decide. Empty if they cannot.
[[nodiscard]] std::optional<std::size_t> match_alternative(const Schema& old_schema, const SchemaType& old_variant,
                                                           std::size_t old_index, const Schema& schema,
                                                           const SchemaType& variant);

/// The tagged type of `schema` that has the tag of `old`, or else its registered name, or else its type's name.
[[nodiscard]] const SchemaType* match_tagged(const SchemaType& old, const Schema& schema);

}  // namespace instep
