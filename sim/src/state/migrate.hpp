#pragma once

#include <string>
#include <vector>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/schema.hpp>

namespace instep {

/// Encodes `value`, written under the schema `from`, under the schema `to`. Members and keys are matched by name,
/// elements and a variant's alternatives by place, and integers by value. What has no match, or no longer fits, is
/// taken from the same place in `defaults` (a value of `to`), or is zero where that has no such place.
/// Throws `DecodeError` if either value does not fit its schema.
[[nodiscard]] Bytes migrate(const Schema& from, ByteView value, const Schema& to, ByteView defaults);

/// How the fields of two schemas differ, such as "monsters[].armor was added" or "score was int32 and is int64".
[[nodiscard]] std::vector<std::string> schema_changes(const Schema& from, const Schema& to);

/// Whether one of those changes is a new field or key, which leaves every old value as it was.
[[nodiscard]] bool is_addition(const std::string& change);

}  // namespace instep
