#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <instep/common/handshake.hpp>

#include "crypto.hpp"

/// The messages with which a connection begins. docs/protocol.md says who sends which, and when.
namespace instep {

inline constexpr Duration handshake_limit = std::chrono::seconds{5};

/// The client's first message, in the clear.
struct Greeting {
    static constexpr std::array<char, 6> expected_magic{'I', 'N', 'S', 'T', 'E', 'P'};
    std::array<char, 6> magic = expected_magic;
    std::uint32_t protocol = protocol_version;
    /// Noise's first message.
    Bytes noise;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(magic), CEREAL_NVP(protocol), CEREAL_NVP(noise));
    }
};

/// Noise's second message. All that follows it is in records.
struct GreetingReply {
    Bytes noise;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(noise));
    }
};

/// The server's first record.
struct PasswordOffer {
    /// Its share of CPace, if it has a password.
    std::optional<GroupElement> share;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(share));
    }
};

// After each of the three proofs, the client mixes that secret into its sending key.

struct PasswordProof {
    GroupElement share{};
    Digest tag{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(share), CEREAL_NVP(tag));
    }
};

struct TicketProof {
    /// The ticket up to its last dot. The rest is the secret.
    std::string fields;
    Digest tag{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(fields), CEREAL_NVP(tag));
    }
};

struct SeatProof {
    /// From a `SeatToken`.
    Bytes token;
    Digest tag{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(token), CEREAL_NVP(tag));
    }
};

/// The server accepts a proof, and from here on its own sending key has that secret in it too.
struct Proved {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

/// The client's secret, sealed so that only this lobby can read it. So the lobby can check a `SeatProof` without
/// keeping anything, and before it has been told the match.
struct SeatToken {
    Bytes token;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(token));
    }
};

/// Ends the handshake: from here on the connection is a lane of this link. If that is not the link that the client
/// asked for, both streams start afresh.
struct Accept {
    std::uint32_t link = 0;
    /// Whether the server takes datagrams for this link.
    bool takes_datagrams = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(link), CEREAL_NVP(takes_datagrams));
    }
};

/// Asks for the hashes of a range of the client's encoded content, which is not the same as the server's.
struct ContentQuery {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(offset), CEREAL_NVP(size));
    }
};

struct ContentHashes {
    static constexpr std::size_t parts = 128;
    /// Of each equal part of the range, as far as the content reaches.
    std::vector<std::uint64_t> hashes;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(hashes));
    }
};

/// A greeting up to its `protocol`, and a whole refusal, keep their bytes in every version of the protocol.
using HandshakeMessage = std::variant<Greeting, Refusal, GreetingReply, PasswordOffer, PasswordProof, TicketProof,
                                      SeatProof, Proved, Hello, ContentQuery, ContentHashes, SeatToken, Accept>;

[[nodiscard]] Bytes encode_handshake(const HandshakeMessage& message);
/// Throws `DecodeError`.
[[nodiscard]] HandshakeMessage decode_handshake(ByteView body);
/// The whole frame that carries `message` in the clear.
[[nodiscard]] Bytes frame_in_clear(const HandshakeMessage& message);

/// The protocol version in the body of a greeting, however the rest is laid out. Empty if it is no greeting.
[[nodiscard]] std::optional<std::uint32_t> protocol_of_greeting(ByteView body);
/// The body of a greeting, up to and including its protocol version.
[[nodiscard]] Bytes noise_prologue();

/// CPace's channel identifier.
inline constexpr std::string_view password_channel = "instep";

/// Shows that the sender knows a secret too long to guess. It is of no use on any other connection.
[[nodiscard]] Digest proof_tag(ByteView secret, const Digest& handshake_hash);

}  // namespace instep
