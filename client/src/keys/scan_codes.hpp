#pragma once

#include <optional>

#include <instep/sim/keys.hpp>

namespace instep {

/// Set in a scan code whose key has the 0xE0 prefix. It is the bit that follows the code in a key message.
inline constexpr unsigned extended_scan_code = 0x100;

/// The key at a set 1 scan code, as Windows reports it.
[[nodiscard]] std::optional<Key> key_at_scan_code(unsigned scan_code);

}  // namespace instep
