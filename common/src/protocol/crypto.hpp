#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include <instep/sim/detail/bytes.hpp>

// libsodium's primitives, on Instep's byte types. No other file of the library includes libsodium.

namespace instep {

/// Overwrites the bytes with zeros, in a way that the optimiser keeps.
void wipe(std::span<std::byte> bytes);

/// An array, a vector or a string that is wiped when it goes. A vector or a string must not grow, since that would
/// leave a copy behind.
template <class Container>
struct Wiped : Container {
    ~Wiped() { wipe(std::as_writable_bytes(std::span{this->data(), this->size()})); }
};

using Digest = std::array<std::byte, 32>;
/// An encoded element of Curve25519 or ristretto255.
using GroupElement = std::array<std::byte, 32>;
using SecretKey = Wiped<std::array<std::byte, 32>>;
using WideKey = Wiped<std::array<std::byte, 64>>;
/// What is hashed as one message, without being copied together.
using ByteViews = std::initializer_list<ByteView>;

/// Unpredictable bytes, fit for keys and tokens.
void random_bytes(std::span<std::byte> bytes);
[[nodiscard]] SecretKey random_key();
[[nodiscard]] std::uint64_t random_number();

[[nodiscard]] Digest sha256(ByteViews message);
[[nodiscard]] WideKey sha512(ByteViews message);
[[nodiscard]] SecretKey hmac_sha256(ByteView key, ByteViews message);

/// The time taken reveals the sizes, and nothing about the bytes.
[[nodiscard]] bool equal_in_constant_time(ByteView left, ByteView right);

[[nodiscard]] GroupElement x25519_public(const SecretKey& secret);
/// Empty for an element of low order.
[[nodiscard]] std::optional<SecretKey> x25519(const SecretKey& secret, const GroupElement& theirs);

[[nodiscard]] SecretKey random_ristretto_scalar();
[[nodiscard]] SecretKey ristretto_from_hash(const WideKey& hash);
/// Empty if `element` is not a valid encoding, or the product is the neutral element.
[[nodiscard]] std::optional<SecretKey> ristretto_multiply(const SecretKey& scalar, const GroupElement& element);

/// What encrypting adds to a message.
inline constexpr std::size_t tag_bytes = 16;

/// ChaCha20-Poly1305, with the nonce laid out as in Noise. A key must never see one nonce twice.
/// Appends to `out`, which must not hold the other arguments.
void encrypt(const SecretKey& key, std::uint64_t nonce, ByteView associated, ByteView plain, Bytes& out);
/// Replaces `out`. False if anything was changed.
[[nodiscard]] bool decrypt(const SecretKey& key, std::uint64_t nonce, ByteView associated, ByteView sealed, Bytes& out);

/// Encrypts under a random nonce, for a key that is used without a counter.
[[nodiscard]] Bytes seal_box(const SecretKey& key, ByteView plain);
/// False unless `box` was sealed under this key, around as many bytes as `plain` has.
[[nodiscard]] bool open_box(const SecretKey& key, ByteView box, std::span<std::byte> plain);

}  // namespace instep
