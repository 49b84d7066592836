#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/schema.hpp>
#include <instep/sim/detail/turn.hpp>
#include <instep/sim/rng.hpp>

/// A game with its types erased, so that the server, the client and the tools are compiled once. States, turns, inputs
/// and effects cross this boundary whole, as bytes. Whatever takes bytes throws `DecodeError` if they are not valid.
namespace instep {

/// What two programs must share to simulate the same match.
struct GameIdentity {
    std::uint32_t simulation_revision = 0;
    std::string name;
    std::int32_t version = 0;
    /// The hash of the state's schema, which includes the input's, and of the command's if there is one.
    std::uint64_t fingerprint = 0;
    /// The hash of the encoded read-only content.
    std::uint64_t content_hash = 0;

    bool operator==(const GameIdentity&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(simulation_revision), CEREAL_NVP(name), CEREAL_NVP(version), CEREAL_NVP(fingerprint),
                CEREAL_NVP(content_hash));
    }
};

/// The first way in which two identities differ, as a sentence that calls them by the given names; empty if none.
[[nodiscard]] std::string describe_mismatch(const GameIdentity& ours, const std::string& our_name,
                                            const GameIdentity& theirs, const std::string& their_name);

struct GameInfo {
    GameIdentity identity;
    /// A structure of `tick`, `tick_rate`, `rng`, `players` and `game`.
    Schema state;
    Schema input;
    /// Empty structures where the game has no settings or no result.
    Schema settings;
    Schema result;
    /// How the game was compiled, such as "linux-x86_64, gcc 12, optimised, NDEBUG". It is not saved with the rest.
    std::string build;
    /// Empty if the game takes no commands. A replay holds it in a block of its own.
    std::optional<Schema> command;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(identity), CEREAL_NVP(state), CEREAL_NVP(input), CEREAL_NVP(settings), CEREAL_NVP(result));
    }
};

struct DescribedValue {
    Schema schema;
    Bytes bytes;
};

class AnySimulation {
public:
    virtual ~AnySimulation() = default;

    [[nodiscard]] virtual Tick tick() const = 0;
    [[nodiscard]] virtual int tick_rate() const = 0;
    [[nodiscard]] virtual bool is_seated(Seat seat) const = 0;
    [[nodiscard]] virtual std::vector<SeatedPlayer> seated_players() const = 0;

    /// Applies the next turn. After an exception, from the turn or from the game, the state is of no use.
    virtual void step(ByteView turn) = 0;

    /// The same, for a tick that a player is about to see.
    virtual void step_shown(ByteView turn) = 0;
    /// Whether any step so far has asked if it is shown.
    [[nodiscard]] virtual bool asks_if_shown() const = 0;

    /// Replaces `snapshot` with the whole state.
    virtual void save(Bytes& snapshot) const = 0;
    /// Leaves what it hashed in `buffer`. That is the snapshot, unless the state has an engine.
    [[nodiscard]] virtual std::uint64_t hash(Bytes& buffer) const = 0;
    /// Whether the state may hold an `External`, of which the hash covers only the checksum.
    [[nodiscard]] virtual bool has_engine() const = 0;

    std::uint64_t save_and_hash(Bytes& snapshot) const {
        const std::uint64_t state_hash = hash(snapshot);
        if (has_engine()) save(snapshot);
        return state_hash;
    }

    [[nodiscard]] virtual std::unique_ptr<AnySimulation> clone() const = 0;
    /// Copies the state of a simulation of the same game, reusing this one's memory.
    virtual void assign(const AnySimulation& other) = 0;

    /// What the next step will take as the seat's input unless its turn says otherwise. Neutral for an empty seat.
    virtual void guess_input(Seat seat, Bytes& input) const = 0;
    /// Replaces the bot's last `input` with its next. Needs `Rules::has_bot`.
    virtual void play_bot(Seat seat, Rng& rng, Bytes& input) const = 0;

    /// The effects that the last step emitted.
    [[nodiscard]] virtual std::size_t effect_count() const = 0;
    virtual void save_effect(std::size_t index, Bytes& effect) const = 0;

    /// The players that the last step asked to have removed.
    [[nodiscard]] virtual std::span<const Removal> removals() const = 0;

    /// The encoded result, once the game has declared the match over.
    [[nodiscard]] virtual std::optional<Bytes> result() const = 0;
    /// Whether a draining server may end the match here.
    [[nodiscard]] virtual bool at_break() const = 0;
};

/// Immutable, and safe to use from several threads. It must outlive the simulations that it makes.
class Rules {
public:
    virtual ~Rules() = default;

    [[nodiscard]] virtual const GameInfo& info() const = 0;
    /// The read-only content, encoded anew, for naming the field in which two programs' contents differ.
    [[nodiscard]] virtual DescribedValue described_content() const = 0;
    [[nodiscard]] virtual int default_tick_rate() const = 0;
    /// From 1 to `max_seats`.
    [[nodiscard]] virtual std::size_t max_players() const = 0;
    [[nodiscard]] virtual Bytes default_settings() const = 0;
    [[nodiscard]] virtual bool has_bot() const = 0;

    /// The state at tick 0. Throws `Error` for a tick rate out of range.
    [[nodiscard]] virtual std::unique_ptr<AnySimulation> start(std::uint64_t seed, int tick_rate,
                                                               ByteView settings) const = 0;
    /// Loads a snapshot into a fresh value.
    [[nodiscard]] virtual std::unique_ptr<AnySimulation> load(ByteView snapshot) const = 0;

    /// Only throws, if these are not the bytes of a result.
    virtual void check_result(ByteView result) const = 0;

    /// Only throws, if these are not the bytes of a command, or if the game takes none.
    virtual void check_command(ByteView command) const = 0;
    /// The default-constructed command, which need not be valid.
    [[nodiscard]] virtual Bytes default_command() const = 0;

    /// The default-constructed input.
    [[nodiscard]] virtual ByteView neutral_input() const = 0;
    /// Replaces `next` with `guess()` of `previous`. The two may be the same bytes.
    virtual void guess_input(ByteView previous, Bytes& next) const = 0;
    /// Folds `newer` into `older`. False, with `older` unchanged, if the game declines, or if the result is too
    /// large or fails its own `validate`.
    [[nodiscard]] virtual bool merge_inputs(Bytes& older, ByteView newer) const = 0;
};

}  // namespace instep
