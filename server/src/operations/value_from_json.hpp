#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/schema.hpp>

namespace instep {

/// The reverse of `to_json`, for values without pointers. An enumerator or a variant's alternative may be given by
/// name. Throws `Error`, with the path from `name` down, for JSON that does not fit the schema.
[[nodiscard]] Bytes value_from_json(const Schema& schema, const nlohmann::json& json, const std::string& name);

}  // namespace instep
