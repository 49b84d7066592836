#pragma once

#include <utility>

#include "crypto.hpp"

namespace instep {

/// Noise's HKDF, with two outputs.
[[nodiscard]] std::pair<SecretKey, SecretKey> hkdf(const SecretKey& chaining_key, ByteView material);

/// What a finished handshake gives one of its ends.
struct ChannelKeys {
    SecretKey sending{};
    SecretKey receiving{};
    /// The same at both ends and on no other connection, unless someone sits between them.
    Digest handshake_hash{};
};

/// One end of `Noise_NN_25519_ChaChaPoly_SHA256`, as revision 34 of the Noise specification defines it:
///
///     -> e
///     <- e, ee
///
/// Reading throws `DecodeError`, and gives the message's payload.
class Noise {
public:
    explicit Noise(ByteView prologue, const SecretKey& ephemeral = random_key());

    /// The initiator's two calls.
    [[nodiscard]] Bytes write_first(ByteView payload = {});
    Bytes read_second(ByteView message);

    /// The responder's two calls.
    Bytes read_first(ByteView message);
    [[nodiscard]] Bytes write_second(ByteView payload = {});

    /// After both calls.
    [[nodiscard]] ChannelKeys split() const;

private:
    void mix_hash(ByteView bytes) { hash_ = sha256({hash_, bytes}); }
    [[nodiscard]] Bytes write_ephemeral();
    /// Returns the rest of the message.
    [[nodiscard]] ByteView read_ephemeral(ByteView message);
    /// Returns the key of the second message's payload.
    [[nodiscard]] SecretKey mix_shared_secret();

    SecretKey ephemeral_;
    GroupElement their_ephemeral_{};
    SecretKey chaining_key_{};
    Digest hash_{};
    bool is_initiator_ = false;
};

}  // namespace instep
