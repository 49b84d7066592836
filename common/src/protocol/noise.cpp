#include "noise.hpp"

#include <algorithm>
#include <string_view>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

#include "text.hpp"

namespace instep {

std::pair<SecretKey, SecretKey> hkdf(const SecretKey& chaining_key, ByteView material) {
    const SecretKey extracted = hmac_sha256(chaining_key, {material});
    const SecretKey first = hmac_sha256(extracted, {bytes_of("\1")});
    return {first, hmac_sha256(extracted, {first, bytes_of("\2")})};
}

Noise::Noise(ByteView prologue, const SecretKey& ephemeral) : ephemeral_{ephemeral} {
    constexpr std::string_view name = "Noise_NN_25519_ChaChaPoly_SHA256";
    static_assert(name.size() == sizeof hash_, "a name that fits is used as it is, not hashed");
    std::ranges::copy(bytes_of(name), hash_.begin());
    chaining_key_ = {hash_};
    mix_hash(prologue);
}

Bytes Noise::write_first(ByteView payload) {
    is_initiator_ = true;
    Bytes message = write_ephemeral();
    append(message, payload);
    mix_hash(payload);
    return message;
}

Bytes Noise::read_first(ByteView message) {
    const ByteView payload = read_ephemeral(message);
    mix_hash(payload);
    return {payload.begin(), payload.end()};
}

Bytes Noise::write_second(ByteView payload) {
    Bytes message = write_ephemeral();
    encrypt(mix_shared_secret(), 0, hash_, payload, message);
    mix_hash(ByteView{message}.subspan(sizeof(GroupElement)));
    return message;
}

Bytes Noise::read_second(ByteView message) {
    const ByteView sealed = read_ephemeral(message);
    Bytes payload;
    if (!decrypt(mix_shared_secret(), 0, hash_, sealed, payload)) throw DecodeError{"the key exchange was altered"};
    mix_hash(sealed);
    return payload;
}

ChannelKeys Noise::split() const {
    const auto [to_responder, to_initiator] = hkdf(chaining_key_, {});
    if (is_initiator_) return {to_responder, to_initiator, hash_};
    return {to_initiator, to_responder, hash_};
}

Bytes Noise::write_ephemeral() {
    const GroupElement element = x25519_public(ephemeral_);
    mix_hash(element);
    return {element.begin(), element.end()};
}

ByteView Noise::read_ephemeral(ByteView message) {
    ByteReader in{message};
    std::ranges::copy(in.bytes(their_ephemeral_.size()), their_ephemeral_.begin());
    mix_hash(their_ephemeral_);
    return in.rest();
}

SecretKey Noise::mix_shared_secret() {
    const std::optional<SecretKey> shared = x25519(ephemeral_, their_ephemeral_);
    if (!shared) throw DecodeError{"a public key is of low order"};
    wipe(ephemeral_);
    const auto [chaining_key, key] = hkdf(chaining_key_, *shared);
    chaining_key_ = chaining_key;
    return key;
}

}  // namespace instep
