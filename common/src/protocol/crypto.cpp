#include "crypto.hpp"

#include <sodium.h>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

static_assert(tag_bytes == crypto_aead_chacha20poly1305_ietf_ABYTES);

void start_sodium() {
    static const int status = sodium_init();
    if (status < 0) throw Error{"libsodium failed to start"};
}

/// libsodium refuses a null pointer even for no bytes.
const unsigned char* in(ByteView bytes) {
    static constexpr unsigned char nothing = 0;
    return bytes.empty() ? &nothing : reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* into(std::span<std::byte> bytes) {
    return reinterpret_cast<unsigned char*>(bytes.data());
}

/// Four zero bytes, then the counter in little-endian order.
std::array<std::byte, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce_of(std::uint64_t counter) {
    std::array<std::byte, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{};
    for (std::size_t index = 0; index < sizeof counter; ++index) {
        nonce[4 + index] = static_cast<std::byte>(counter >> (8 * index));
    }
    return nonce;
}

}  // namespace

void wipe(std::span<std::byte> bytes) {
    if (!bytes.empty()) sodium_memzero(bytes.data(), bytes.size());
}

void random_bytes(std::span<std::byte> bytes) {
    start_sodium();
    if (!bytes.empty()) randombytes_buf(bytes.data(), bytes.size());
}

std::uint64_t random_number() {
    std::uint64_t number = 0;
    random_bytes(std::as_writable_bytes(std::span{&number, 1}));
    return number;
}

SecretKey random_key() {
    SecretKey key{};
    random_bytes(key);
    return key;
}

Digest sha256(ByteViews message) {
    start_sodium();
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    for (const ByteView part : message) crypto_hash_sha256_update(&state, in(part), part.size());
    Digest digest{};
    crypto_hash_sha256_final(&state, into(digest));
    return digest;
}

WideKey sha512(ByteViews message) {
    start_sodium();
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    for (const ByteView part : message) crypto_hash_sha512_update(&state, in(part), part.size());
    WideKey digest{};
    crypto_hash_sha512_final(&state, into(digest));
    return digest;
}

SecretKey hmac_sha256(ByteView key, ByteViews message) {
    start_sodium();
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, in(key), key.size());
    for (const ByteView part : message) crypto_auth_hmacsha256_update(&state, in(part), part.size());
    SecretKey digest{};
    crypto_auth_hmacsha256_final(&state, into(digest));
    return digest;
}

bool equal_in_constant_time(ByteView left, ByteView right) {
    return left.size() == right.size() && sodium_memcmp(in(left), in(right), left.size()) == 0;
}

GroupElement x25519_public(const SecretKey& secret) {
    start_sodium();
    GroupElement element{};
    crypto_scalarmult_curve25519_base(into(element), in(secret));
    return element;
}

std::optional<SecretKey> x25519(const SecretKey& secret, const GroupElement& theirs) {
    start_sodium();
    SecretKey shared{};
    if (crypto_scalarmult_curve25519(into(shared), in(secret), in(theirs)) != 0) return std::nullopt;
    return shared;
}

SecretKey random_ristretto_scalar() {
    start_sodium();
    SecretKey scalar{};
    crypto_core_ristretto255_scalar_random(into(scalar));
    return scalar;
}

SecretKey ristretto_from_hash(const WideKey& hash) {
    SecretKey element{};
    crypto_core_ristretto255_from_hash(into(element), in(hash));
    return element;
}

std::optional<SecretKey> ristretto_multiply(const SecretKey& scalar, const GroupElement& element) {
    SecretKey product{};
    if (crypto_scalarmult_ristretto255(into(product), in(scalar), in(element)) != 0) return std::nullopt;
    return product;
}

void encrypt(const SecretKey& key, std::uint64_t nonce, ByteView associated, ByteView plain, Bytes& out) {
    const std::size_t start = out.size();
    out.resize(start + plain.size() + tag_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(into(out) + start, nullptr, in(plain), plain.size(), in(associated),
                                              associated.size(), nullptr, in(nonce_of(nonce)), in(key));
}

bool decrypt(const SecretKey& key, std::uint64_t nonce, ByteView associated, ByteView sealed, Bytes& out) {
    if (sealed.size() < tag_bytes) return false;
    out.resize(sealed.size() - tag_bytes);
    return crypto_aead_chacha20poly1305_ietf_decrypt(into(out), nullptr, nullptr, in(sealed), sealed.size(),
                                                     in(associated), associated.size(), in(nonce_of(nonce)),
                                                     in(key)) == 0;
}

Bytes seal_box(const SecretKey& key, ByteView plain) {
    Bytes box(crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES + plain.size());
    random_bytes(std::span{box}.first(crypto_secretbox_NONCEBYTES));
    crypto_secretbox_easy(into(box) + crypto_secretbox_NONCEBYTES, in(plain), plain.size(), in(box), in(key));
    return box;
}

bool open_box(const SecretKey& key, ByteView box, std::span<std::byte> plain) {
    if (box.size() != crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES + plain.size()) return false;
    const ByteView sealed = box.subspan(crypto_secretbox_NONCEBYTES);
    return crypto_secretbox_open_easy(into(plain), in(sealed), sealed.size(), in(box), in(key)) == 0;
}

}  // namespace instep
