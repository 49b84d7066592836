#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <instep/common/handshake.hpp>
#include <instep/common/recording.hpp>

/// What a match notes in its journal, besides its state. docs/recovery.md specifies the bytes, which users store.
namespace instep {

/// A client has joined or changed. It replaces the one with the same number.
struct ClientRecord {
    std::uint64_t number = 0;
    /// Empty for a spectator.
    std::optional<Seat> seat;
    Identity identity;
    std::string build;
    std::string origin;
    Secret secret{};
    bool connected = true;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(number), CEREAL_NVP(seat), CEREAL_NVP(identity), CEREAL_NVP(build), CEREAL_NVP(origin),
                CEREAL_NVP(secret), CEREAL_NVP(connected));
    }
};

struct LeaveRecord {
    std::uint64_t number = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(number));
    }
};

struct ClockRecord {
    /// As in `Welcome`. Being random after a restart, it also keeps an older run's records from following this one.
    std::uint64_t clock_id = 0;
    bool has_started = false;
    bool is_paused = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(clock_id), CEREAL_NVP(has_started), CEREAL_NVP(is_paused));
    }
};

struct CommandRecord {
    /// As an entry of the next turn.
    Bytes entry;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(entry));
    }
};

/// Written before the step, so that a crash can be reproduced. It counts only once a `StepRecord` follows.
struct SealRecord {
    Bytes turn;
    /// By seat, how many of its inputs are in turns up to this one.
    std::vector<std::uint64_t> consumed;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(turn), CEREAL_NVP(consumed));
    }
};

/// Written before any client is sent the turn.
struct StepRecord {
    std::uint64_t hash = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(hash));
    }
};

using JournalRecord =
    std::variant<ClientRecord, LeaveRecord, ClockRecord, CommandRecord, SealRecord, StepRecord, MatchEnding>;

/// What all of a match's records so far add up to.
struct MatchProgress {
    Tick tick = 0;
    std::uint64_t hash = 0;
    ClockRecord clock;
    std::vector<ClientRecord> clients;
    std::uint64_t last_client = 0;
    /// The seats of a saved match that nobody has taken yet.
    std::vector<Seat> unclaimed;
    std::vector<std::uint64_t> consumed;
    /// The entries that wait for the next turn.
    Bytes commands;
    std::optional<MatchEnding> ending;
    /// The last turn that was sealed, and whether the game has yet to step with it.
    SealRecord last_sealed;
    bool is_stepping = false;

    /// Throws `DecodeError` for a step that has no turn.
    void apply(const JournalRecord& record);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick), CEREAL_NVP(hash), CEREAL_NVP(clock), CEREAL_NVP(clients), CEREAL_NVP(last_client),
                CEREAL_NVP(unclaimed), CEREAL_NVP(consumed), CEREAL_NVP(commands), CEREAL_NVP(ending));
    }
};

}  // namespace instep
