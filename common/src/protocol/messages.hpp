#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/handshake.hpp>
#include <instep/common/recording.hpp>
#include <instep/sim/detail/rules.hpp>

#include "crypto.hpp"

/// The messages that are not sent on every tick. docs/protocol.md says who sends which, and when.
namespace instep {

inline constexpr std::size_t max_hello_bytes = 2048;
inline constexpr Duration handshake_limit = std::chrono::seconds{5};
/// A connection on which nothing arrives for this long is dead.
inline constexpr Duration silence_limit = std::chrono::seconds{10};

struct Challenge {
    std::array<std::byte, 16> nonce{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(nonce));
    }
};

struct Proof {
    Digest digest{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(digest));
    }
};

/// Ends the handshake: from here on the connection is a lane of this link. If that is not the link that the client
/// asked for, both streams start afresh.
struct Accept {
    std::uint32_t link = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(link));
    }
};

/// The match has started, or a server that was held up has skipped some time. A *clock tick* counts every tick's worth
/// of time since the start, skipped or not: turn `n` is due at clock tick `n + skipped`.
struct Epoch {
    /// When the match started.
    std::uint64_t server_ns = 0;
    Tick skipped = 0;

    bool operator==(const Epoch&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(server_ns), CEREAL_NVP(skipped));
    }
};

/// The turns that follow are those after `tick`, whose state is about to be transferred.
struct Restart {
    Tick tick = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick));
    }
};

/// Announces the chunks of one state.
struct Transfer {
    std::uint32_t size = 0;
    std::uint32_t compressed_size = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(size), CEREAL_NVP(compressed_size));
    }
};

/// The client's hash differed at `tick`. It will transfer that state, after any that it still owes.
struct Mismatch {
    Tick tick = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick));
    }
};

/// Follows the last turn.
struct End {
    /// Why, as a phrase such as "the game is over".
    std::string text;
    EndCause cause = EndCause::result;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(text), CEREAL_NVP(cause));
    }
};

/// The next piece of the game's encoded result. All of them come just before `End`.
struct ResultPart {
    Bytes bytes;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(bytes));
    }
};

/// The client gives up its seat.
struct Bye {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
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

/// A hello up to its `protocol`, and a whole refusal, keep their bytes in every version of the protocol.
using Message = std::variant<Hello, Refusal, Challenge, Proof, Accept, Welcome, Epoch, Restart, Transfer, Mismatch,
                             DesyncNotice, End, Bye, ResultPart, ContentQuery, ContentHashes>;

/// The whole frame that carries `message`.
[[nodiscard]] Bytes frame_message(const Message& message);

/// Takes the body of a control frame. Throws `DecodeError`.
[[nodiscard]] Message decode_message(ByteView body);

/// The protocol version in the body of a hello, however the rest is laid out. Empty if it is no hello.
[[nodiscard]] std::optional<std::uint32_t> protocol_of_hello(ByteView body);

}  // namespace instep
