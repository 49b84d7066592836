#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <variant>

#include <instep/common/detail/time.hpp>
#include <instep/common/handshake.hpp>
#include <instep/common/recording.hpp>
#include <instep/sim/detail/rules.hpp>

/// The messages of a link that are not sent on every tick. docs/protocol.md says who sends which, and when.
namespace instep {

/// A connection on which nothing arrives for this long is dead.
inline constexpr Duration silence_limit = std::chrono::seconds{10};

/// The match has started, paused or resumed, or a server that was held up has skipped some time. A *clock tick* counts
/// every tick's worth of time since the start, skipped or not: turn `n` is due at clock tick `n + skipped`.
struct Epoch {
    /// When tick 0 was due, or would have been for a match that starts from a later one.
    std::uint64_t server_ns = 0;
    Tick skipped = 0;
    /// Set while the match is paused, to its last tick. The pause then counts as skipped time.
    std::optional<Tick> paused_at;

    bool operator==(const Epoch&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(server_ns), CEREAL_NVP(skipped), CEREAL_NVP(paused_at));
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

/// The client's extra lane has just made up for a stall on the way up, which the client cannot see for itself.
struct LaneHelped {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

using Message =
    std::variant<Welcome, Refusal, Epoch, Restart, Transfer, Mismatch, DesyncNotice, End, Bye, ResultPart, LaneHelped>;

/// The whole frame that carries `message`.
[[nodiscard]] Bytes frame_message(const Message& message);

/// Takes the body of a control frame. Throws `DecodeError`.
[[nodiscard]] Message decode_message(ByteView body);

}  // namespace instep
