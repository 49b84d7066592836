#include "crypto.hpp"

#include <instep/sim/error.hpp>

#include "text.hpp"

#if defined(_WIN32)
#include <windows.h>

#include <bcrypt.h>
#elif defined(__APPLE__)
#include <CommonCrypto/CommonHMAC.h>
#include <cstdlib>
#include <cstring>
#else
#include <sodium.h>
#endif

namespace instep {

#if defined(_WIN32)

namespace {

void check(NTSTATUS status) {
    if (status < 0) throw Error{"Windows' cryptography failed with status " + std::to_string(status)};
}

/// BCrypt takes its inputs through pointers that are not const, but does not write to them.
PUCHAR data_of(ByteView bytes) {
    return reinterpret_cast<PUCHAR>(const_cast<std::byte*>(bytes.data()));
}

ULONG size_of(ByteView bytes) {
    return static_cast<ULONG>(bytes.size());
}

}  // namespace

void random_bytes(std::span<std::byte> bytes) {
    if (bytes.empty()) return;
    check(BCryptGenRandom(nullptr, data_of(bytes), size_of(bytes), BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}

Digest hmac_sha256(ByteView key, ByteView message) {
    BCRYPT_ALG_HANDLE algorithm = nullptr;
    check(BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, BCRYPT_ALG_HANDLE_HMAC_FLAG));
    Digest digest{};
    const NTSTATUS status = BCryptHash(algorithm, data_of(key), size_of(key), data_of(message), size_of(message),
                                       data_of(digest), size_of(digest));
    BCryptCloseAlgorithmProvider(algorithm, 0);
    check(status);
    return digest;
}

bool equal_in_constant_time(ByteView left, ByteView right) {
    // Windows has no such comparison. Under a fresh key, where two digests first differ says nothing of the inputs.
    Digest key{};
    random_bytes(key);
    return hmac_sha256(key, left) == hmac_sha256(key, right);
}

#elif defined(__APPLE__)

void random_bytes(std::span<std::byte> bytes) {
    arc4random_buf(bytes.data(), bytes.size());
}

Digest hmac_sha256(ByteView key, ByteView message) {
    Digest digest{};
    CCHmac(kCCHmacAlgSHA256, key.data(), key.size(), message.data(), message.size(), digest.data());
    return digest;
}

bool equal_in_constant_time(ByteView left, ByteView right) {
    return left.size() == right.size() && timingsafe_bcmp(left.data(), right.data(), left.size()) == 0;
}

#else

namespace {

void start_sodium() {
    static const int status = sodium_init();
    if (status < 0) throw Error{"libsodium failed to start"};
}

/// libsodium refuses a null pointer even for no bytes.
const unsigned char* data_of(ByteView bytes) {
    static constexpr unsigned char nothing = 0;
    return bytes.empty() ? &nothing : reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

void random_bytes(std::span<std::byte> bytes) {
    start_sodium();
    if (!bytes.empty()) randombytes_buf(bytes.data(), bytes.size());
}

Digest hmac_sha256(ByteView key, ByteView message) {
    start_sodium();
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, data_of(key), key.size());
    crypto_auth_hmacsha256_update(&state, data_of(message), message.size());
    Digest digest{};
    crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(digest.data()));
    return digest;
}

bool equal_in_constant_time(ByteView left, ByteView right) {
    return left.size() == right.size() && sodium_memcmp(data_of(left), data_of(right), left.size()) == 0;
}

#endif

Digest password_proof(std::string_view password, ByteView nonce) {
    Bytes message;
    append(message, bytes_of("instep password"));
    append(message, nonce);
    return hmac_sha256(bytes_of(password), message);
}

}  // namespace instep
