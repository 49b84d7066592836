#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include <instep/sim/detail/bytes.hpp>

// libsodium on Linux, and the operating system's own on Windows and macOS.

namespace instep {

using Digest = std::array<std::byte, 32>;

/// Unpredictable bytes, fit for keys and tokens.
void random_bytes(std::span<std::byte> bytes);

[[nodiscard]] Digest hmac_sha256(ByteView key, ByteView message);

/// The time taken reveals the sizes, and nothing about the bytes.
[[nodiscard]] bool equal_in_constant_time(ByteView left, ByteView right);

/// What a client sends in place of the password: HMAC-SHA-256 keyed by the password, of "instep password" and then the
/// server's nonce. An eavesdropper cannot reuse it, but can test guesses against it.
[[nodiscard]] Digest password_proof(std::string_view password, ByteView nonce);

}  // namespace instep
