#pragma once

#include <set>
#include <string>
#include <vector>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/schema.hpp>

namespace instep {

/// Values whose meaning a migration could not be sure of, such as "order was sell, which no longer exists".
using Doubts = std::set<std::string>;

/// Encodes `value`, written under the schema `from`, under the schema `to`. Members, keys, enumerators and a variant's
/// alternatives are matched by name, elements by place, and integers by value. What has no match, or no longer fits, is
/// taken from the same place in `defaults` (a value of `to`), or is zero where that has no such place. An enumerator
/// or an alternative with no match keeps its number, and is added to `doubts`.
/// Throws `DecodeError` if either value does not fit its schema.
[[nodiscard]] Bytes migrate(const Schema& from, ByteView value, const Schema& to, ByteView defaults,
                            Doubts* doubts = nullptr);

/// How the fields of two schemas differ, such as "monsters[].armor was added" or "score was int32 and is int64".
[[nodiscard]] std::vector<std::string> schema_changes(const Schema& from, const Schema& to);

/// Whether migrating back undoes one of those changes exactly, as it does for a new field, key or enumerator.
[[nodiscard]] bool is_reversible(const std::string& change);

}  // namespace instep
