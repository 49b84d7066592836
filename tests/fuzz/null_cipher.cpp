// Takes the place of libsodium's cipher through the linker's --wrap, since a fuzzer would never get a record past the
// real one. A message is left as it is, and its tag is all zeros.

#include <algorithm>

#include "protocol/crypto.hpp"

using Size = unsigned long long;

// NOLINTBEGIN(readability-identifier-naming): the linker chose the names.

extern "C" int __wrap_crypto_aead_chacha20poly1305_ietf_encrypt(
    unsigned char* sealed, Size* /*sealed_size*/, const unsigned char* plain, Size size,
    const unsigned char* /*associated*/, Size /*associated_size*/, const unsigned char* /*unused*/,
    const unsigned char* /*nonce*/, const unsigned char* /*key*/) {
    std::fill_n(std::copy_n(plain, size, sealed), instep::tag_bytes, 0);
    return 0;
}

extern "C" int __wrap_crypto_aead_chacha20poly1305_ietf_decrypt(unsigned char* plain, Size* /*plain_size*/,
                                                                unsigned char* /*unused*/, const unsigned char* sealed,
                                                                Size size, const unsigned char* /*associated*/,
                                                                Size /*associated_size*/,
                                                                const unsigned char* /*nonce*/,
                                                                const unsigned char* /*key*/) {
    std::copy_n(sealed, size - instep::tag_bytes, plain);
    return sealed[size - 1] == 0 ? 0 : -1;
}

// NOLINTEND(readability-identifier-naming)
