#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <instep/sim/detail/draw_log.hpp>
#include <instep/sim/detail/rules.hpp>

/// How one process has another play a match: a request on standard input, and an answer on standard output.
namespace instep::detail {

/// Begins both messages. Whatever a launcher or the game prints around the answer is skipped.
inline constexpr std::string_view trace_mark = "instep trace 2\n";
/// Printed just before the match is played, to tell a game that crashes from a program that does not start.
inline constexpr std::string_view playing_mark = "instep plays\n";

/// All that a tick gives.
struct Outcome {
    Bytes state;
    std::uint64_t state_hash = 0;
    std::vector<Bytes> effects;
    std::optional<Bytes> result;

    void take(const AnySimulation& simulation);
    [[nodiscard]] std::uint64_t hash() const;

    /// An engine's bytes may differ between equal states.
    bool operator==(const Outcome& other) const {
        return state_hash == other.state_hash && effects == other.effects && result == other.result;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(state), CEREAL_NVP(state_hash), CEREAL_NVP(effects), CEREAL_NVP(result));
    }
};

/// What to stop at, on the tick that is being explained.
enum class Watch : std::uint8_t { nothing, field, unsaved_member, overflow, count };

/// Asks for the draws of the last turn, and perhaps for its writes.
struct Focus {
    /// Of the two runs in a trial that plays them side by side.
    bool is_plain_run = true;
    Watch watch = Watch::nothing;
    /// As `FieldPlace::steps`.
    std::vector<std::uint32_t> field;
    bool is_under_gdb = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(is_plain_run), CEREAL_NVP(watch), CEREAL_NVP(field), CEREAL_NVP(is_under_gdb));
    }
};

struct TraceRequest {
    GameIdentity identity;
    /// The state to start from. If it is empty, the three fields after it start a match.
    Bytes snapshot;
    std::uint64_t seed = 0;
    std::int32_t tick_rate = default_tick_rate;
    Bytes settings;
    std::vector<Bytes> turns;
    /// What each turn should lead to. If there are none, the answer lists its own.
    std::vector<std::uint64_t> hashes;
    /// Whether a hash is of the whole outcome. Between builds it is of the state, since an effect may hold floats.
    bool hashes_outcomes = false;
    /// The name of the trial to play the match in. Empty to play it plainly.
    std::string trial;
    /// How long a trial on two threads is to keep playing.
    std::uint32_t milliseconds = 0;
    /// Whether the other match of `after` and `beside` has the default settings and tick rate.
    bool is_other_match_usual = false;
    std::optional<Focus> focus;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(identity), CEREAL_NVP(snapshot), CEREAL_NVP(seed), CEREAL_NVP(tick_rate),
                CEREAL_NVP(settings), CEREAL_NVP(turns), CEREAL_NVP(hashes), CEREAL_NVP(hashes_outcomes),
                CEREAL_NVP(trial), CEREAL_NVP(milliseconds), CEREAL_NVP(is_other_match_usual), CEREAL_NVP(focus));
    }
};

/// A line of the game's source that changed a watched field.
struct Write {
    std::string file;
    std::uint32_t line = 0;
    /// The new value, of a field of up to eight bytes.
    std::optional<std::uint64_t> bits;
    /// The field moves during the tick, as an element of a vector that grows, and this is where it was before.
    bool is_at_old_address = false;

    bool operator==(const Write&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(file), CEREAL_NVP(line), CEREAL_NVP(bits), CEREAL_NVP(is_at_old_address));
    }
};

struct TracedOverflow {
    /// How many had been played when it was seen. 0 if there was none.
    std::uint64_t turns = 0;
    std::string text;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(turns), CEREAL_NVP(text));
    }
};

struct TraceAnswer {
    GameInfo game;
    std::string build;
    /// What to call the build in messages.
    std::string label;
    /// Only if its hash is not the request's.
    Bytes content;

    /// How many turns led to the expected hash. None are played if the identities differ.
    std::uint64_t agreed = 0;
    std::vector<std::uint64_t> hashes;
    /// Of the last turn that was played, unless the game threw `failure` on it.
    Outcome outcome;
    std::optional<std::string> failure;
    /// The first.
    TracedOverflow overflow;

    std::vector<Draw> draws;
    std::vector<Write> writes;
    /// What is missing, if the writes could not be watched.
    std::string obstacle;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(game), CEREAL_NVP(build), CEREAL_NVP(label), CEREAL_NVP(content), CEREAL_NVP(agreed),
                CEREAL_NVP(hashes), CEREAL_NVP(outcome), CEREAL_NVP(failure), CEREAL_NVP(overflow), CEREAL_NVP(draws),
                CEREAL_NVP(writes), CEREAL_NVP(obstacle));
    }
};

/// Must call `step` once, which takes the simulation's next step.
using StepObserver = std::function<void(const AnySimulation& simulation, const std::function<void()>& step)>;

/// Plays the match plainly, until a hash differs. With a focus, `observer` takes the last step.
void play_trace(const Rules& rules, const TraceRequest& request, const StepObserver& observer, TraceAnswer& answer);

void step_and_log_draws(const std::function<void()>& step, TraceAnswer& answer);
void print_playing_mark();

/// Reads a request, has `play` fill in the answer if the game is the same, writes that, and returns the exit status.
int serve_trace_with(const Rules& rules, const std::string& label,
                     const std::function<void(const TraceRequest&, TraceAnswer&)>& play);

}  // namespace instep::detail
