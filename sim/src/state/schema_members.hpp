#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <instep/sim/detail/schema.hpp>

namespace instep::detail {

/// A player's count of ticks for each key, in the order of the input's keys.
inline constexpr std::string_view key_times = "held_for";

inline bool is_integer(TypeKind kind) {
    return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
}

inline const SchemaMember* find_member(const SchemaType& type, const std::string& name) {
    const auto found = std::ranges::find(type.members, name, &SchemaMember::name);
    return found == type.members.end() ? nullptr : &*found;
}

/// The keys of a `Player`'s input. Null for any other type.
inline const SchemaType* keys_of(const Schema& schema, const SchemaType& player) {
    const SchemaMember* input = find_member(player, "input");
    const SchemaMember* held = input != nullptr ? find_member(schema.type_of(*input), "held") : nullptr;
    return held != nullptr && schema.type_of(*held).kind == TypeKind::flags ? &schema.type_of(*held) : nullptr;
}

}  // namespace instep::detail
