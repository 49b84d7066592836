#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <instep/sim/detail/cycles.hpp>
#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/detail/engine_slot.hpp>
#include <instep/sim/detail/float_mode.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/detail/turn.hpp>
#include <instep/sim/game.hpp>

namespace instep {

namespace detail {

/// Throws `Error` unless the rate is within the limits.
void check_tick_rate(int tick_rate);
/// Throws `DecodeError` unless a simulation can go on from this tick at this rate.
void check_loaded_time(Tick tick, int tick_rate);
/// Throws the current exception again. A `FieldError` in the game's part of a state loses the `game.` before its path.
[[noreturn]] void rethrow_from_state();

template <class G>
CommandOf<G> decode_command([[maybe_unused]] ByteView command) {
    if constexpr (HasCommand<G>)
        return decode<CommandOf<G>>(command);
    else
        fail_to_decode("this game takes no commands");
}

}  // namespace detail

/// Everything that a snapshot holds and a hash covers.
template <class G>
struct State {
    Tick tick = 0;
    std::int32_t tick_rate = default_tick_rate;
    Rng rng{0};
    /// In order of seat.
    std::vector<Player<typename G::Input>> players;
    G game = G();

    void validate() const {
        detail::check_loaded_time(tick, tick_rate);
        int last_seat = -1;
        for (const auto& player : players) {
            if (player.seat <= last_seat || player.seat >= max_seats) {
                detail::fail_to_decode("a seat is repeated, out of order or out of range");
            }
            last_seat = player.seat;
        }
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(tick), CEREAL_NVP(tick_rate), CEREAL_NVP(rng), CEREAL_NVP(players), CEREAL_NVP(game));
    }
};

// At -O1, GCC 16 takes the empty `std::optional` below for a state that is used uninitialised.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/// A running game, which changes only by `step` with a turn. Make one with `GameRules<G>`.
template <class G>
class Simulation final : public AnySimulation {
public:
    using Input = typename G::Input;

    /// At tick 0. `context` must outlive the simulation and its copies.
    Simulation(const detail::GameContext& context, std::uint64_t seed, int tick_rate,
               [[maybe_unused]] const SettingsOf<G>& settings)
        : context_{&context} {
        detail::check_tick_rate(tick_rate);
        const Scope scope{context};
        State<G>& state = state_.emplace();
        state.tick_rate = tick_rate;
        state.rng = Rng{seed};
        if constexpr (detail::HasSettings<G>) state.game.settings = settings;
    }

    Simulation(const detail::GameContext& context, ByteView snapshot) : context_{&context} { load(snapshot, false); }

    Simulation(const Simulation& other) : AnySimulation{}, context_{other.context_} { *this = other; }

    Simulation& operator=(const Simulation& other) {
        if (this == &other) return *this;
        context_ = other.context_;
        assign(other);
        effects_ = other.effects_;
        return *this;
    }

    ~Simulation() override { drop_state(); }

    [[nodiscard]] const State<G>& state() const { return *state_; }
    [[nodiscard]] const G& game() const { return state_->game; }
    [[nodiscard]] const ContentOf<G>& content() const { return *static_cast<const ContentOf<G>*>(context_->content); }
    [[nodiscard]] std::span<const Player<Input>> players() const { return state_->players; }
    /// What the last step emitted.
    [[nodiscard]] std::span<const EffectOf<G>> effects() const { return effects_; }

    [[nodiscard]] std::uint64_t hash() const {
        Bytes buffer;
        return hash(buffer);
    }

    [[nodiscard]] Tick tick() const override { return state_->tick; }
    [[nodiscard]] int tick_rate() const override { return state_->tick_rate; }
    [[nodiscard]] bool is_seated(Seat seat) const override {
        return detail::find_player(state_->players, seat) != nullptr;
    }

    [[nodiscard]] std::vector<SeatedPlayer> seated_players() const override {
        std::vector<SeatedPlayer> seated;
        for (const auto& player : state_->players) {
            seated.push_back({player.seat, static_cast<const Identity&>(player), player.connected});
        }
        return seated;
    }

    void step(ByteView turn) override { take_step(turn, false); }
    void step_shown(ByteView turn) override { take_step(turn, true); }
    [[nodiscard]] bool asks_if_shown() const override { return showing_.was_asked; }

    void save(Bytes& snapshot) const override { save_for(detail::Purpose::snapshot, snapshot); }
    [[nodiscard]] bool has_engine() const override { return context_->traits.has_engine; }

    [[nodiscard]] std::uint64_t hash(Bytes& buffer) const override {
        save_for(detail::Purpose::hash, buffer);
        return hash_bytes(buffer);
    }

    void save_for(detail::Purpose purpose, Bytes& buffer) const {
        const Scope scope{*context_};
        detail::encode_for(purpose, *state_, buffer);
    }

    [[nodiscard]] std::unique_ptr<AnySimulation> clone() const override { return std::make_unique<Simulation>(*this); }

    void assign(const AnySimulation& any) override {
        const auto& other = static_cast<const Simulation&>(any);
        if constexpr (detail::IsSafelyCopyable<G>) {
            if (!context_->traits.is_copied_by_loading) {
                state_ = other.state_;
                return;
            }
        }
        other.save_for(detail::Purpose::copy, copy_buffer_);
        load(copy_buffer_, true);
    }

    void guess_input(Seat seat, Bytes& input) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        const auto* player = detail::find_player(state_->players, seat);
        encode(player != nullptr ? Input{player->input.guess()} : Input{}, input);
    }

    void play_bot([[maybe_unused]] Seat seat, [[maybe_unused]] Rng& rng, [[maybe_unused]] Bytes& input) const override {
        if constexpr (detail::HasContentBot<G>)
            encode<Input>(game().bot(seat, decode<Input>(input), rng, content()), input);
        else if constexpr (detail::HasPlainBot<G>)
            encode<Input>(game().bot(seat, decode<Input>(input), rng), input);
        else
            throw Error{"this game has no bot"};
    }

    [[nodiscard]] std::size_t effect_count() const override { return effects_.size(); }
    void save_effect(std::size_t index, Bytes& effect) const override { encode(effects_[index], effect); }

    [[nodiscard]] std::span<const Removal> removals() const override { return removals_; }

    [[nodiscard]] std::optional<Bytes> result() const override {
        if constexpr (detail::HasResult<G>) {
            [[maybe_unused]] const detail::FloatModeOf<G> mode;
            if (const auto value = game().result()) return encode(*value);
        }
        return std::nullopt;
    }

    [[nodiscard]] bool at_break() const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        if constexpr (detail::HasAtBreak<G>)
            return game().at_break();
        else
            return false;
    }

private:
    /// Surrounds each call of the game's code that may reach an engine.
    struct Scope {
        explicit Scope(const detail::GameContext& context) : engines{context} {}

        [[no_unique_address]] detail::FloatModeOf<G> floats;
        detail::EngineScope engines;
    };

    /// Into a new value, since that is what a cereal `load` expects.
    void load(ByteView bytes, bool is_copy) {
        const Scope scope{*context_};
        drop_state();
        State<G>& state = state_.emplace();
        if constexpr (detail::HasCerealPointers<G>) {
            if (context_->traits.has_shared_pointers) detail::CycleBreaker{state};
        }
        try {
            detail::decode_over(bytes, state, is_copy);
        } catch (const FieldError&) {
            detail::rethrow_from_state();
        }
    }

    void drop_state() {
        if constexpr (detail::HasCerealPointers<G>) {
            if (state_ && context_->traits.has_shared_pointers) {
                const detail::CycleBreaker breaker{*state_};
                state_.reset();
            }
        }
        state_.reset();
    }

    void take_step(ByteView turn, bool is_shown) {
        const Scope scope{*context_};
        State<G>& state = *state_;
        joined_.clear();
        left_.clear();
        effects_.clear();
        commands_.clear();
        removals_.clear();
        for (auto& player : state.players) player.previous = std::exchange(player.input, player.input.guess());
        for (TurnReader reader{turn}; const auto entry = reader.next();) apply(*entry);
        for (auto& player : state.players) player.count_held_keys();

        showing_.is_shown = is_shown;
        StepOf<G> step{{++state.tick, state.tick_rate, state.rng, joined_, left_, &showing_},
                       state.players,
                       effects_,
                       commands_,
                       removals_};
        if constexpr (detail::HasContent<G>)
            state.game.step(step, content());
        else
            state.game.step(step);
    }

    void apply(const TurnEntry& entry) {
        auto& players = state_->players;
        auto* const player = detail::find_player(players, entry.seat);
        if (entry.kind != EntryKind::command && (player == nullptr) != (entry.kind == EntryKind::join)) {
            detail::fail_to_decode("a turn joins a seat that is taken, or acts for one that is empty");
        }
        switch (entry.kind) {
            case EntryKind::input: player->input = decode<Input>(entry.payload); break;
            case EntryKind::presence: player->connected = decode<bool>(entry.payload); break;
            case EntryKind::join: join(entry.seat, entry.payload); break;
            case EntryKind::command: commands_.push_back(detail::decode_command<G>(entry.payload)); break;
            case EntryKind::leave:
                players.erase(players.begin() + (player - players.data()));
                left_.push_back(entry.seat);
                break;
        }
    }

    void join(Seat seat, ByteView identity) {
        auto& players = state_->players;
        const auto place =
            std::find_if(players.begin(), players.end(), [&](const auto& other) { return other.seat > seat; });
        auto& player = *players.emplace(place);
        decode<Identity>(identity, player);
        player.seat = seat;
        joined_.push_back(seat);
    }

    /// Empty only while it is being replaced.
    std::optional<State<G>> state_;
    const detail::GameContext* context_;
    detail::Showing showing_;
    Bytes copy_buffer_;
    std::vector<Seat> joined_;
    std::vector<Seat> left_;
    std::vector<EffectOf<G>> effects_;
    std::vector<CommandOf<G>> commands_;
    std::vector<Removal> removals_;
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

}  // namespace instep
