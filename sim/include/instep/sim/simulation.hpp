#pragma once

#include <algorithm>
#include <cstdint>
#include <instep/sim/detail/float_mode.hpp>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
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

}  // namespace detail

/// Everything that a snapshot holds and a hash covers.
template <class G>
struct State {
    Tick tick = 0;
    std::int32_t tick_rate = default_tick_rate;
    Rng rng{0};
    /// In order of seat.
    std::vector<Player<typename G::Input>> players;
    G game{};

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

/// A running game, which changes only by `step` with a turn. Make one with `GameRules<G>`.
template <class G>
class Simulation final : public AnySimulation {
public:
    using Input = typename G::Input;

    /// At tick 0. `content` must outlive the simulation and its copies.
    Simulation(const ContentOf<G>& content, std::uint64_t seed, int tick_rate,
               [[maybe_unused]] const SettingsOf<G>& settings)
        : content_{&content} {
        detail::check_tick_rate(tick_rate);
        state_.tick_rate = tick_rate;
        state_.rng = Rng{seed};
        if constexpr (detail::HasSettings<G>) state_.game.settings = settings;
    }

    Simulation(const ContentOf<G>& content, ByteView snapshot) : content_{&content} {
        try {
            decode(snapshot, state_);
        } catch (const FieldError&) {
            detail::rethrow_from_state();
        }
    }

    [[nodiscard]] const State<G>& state() const { return state_; }
    [[nodiscard]] const G& game() const { return state_.game; }
    [[nodiscard]] const ContentOf<G>& content() const { return *content_; }
    [[nodiscard]] std::span<const Player<Input>> players() const { return state_.players; }
    /// What the last step emitted.
    [[nodiscard]] std::span<const EffectOf<G>> effects() const { return effects_; }
    [[nodiscard]] std::uint64_t hash() const { return hash_bytes(encode(state_)); }

    [[nodiscard]] Tick tick() const override { return state_.tick; }
    [[nodiscard]] int tick_rate() const override { return state_.tick_rate; }
    [[nodiscard]] bool is_seated(Seat seat) const override {
        return detail::find_player(state_.players, seat) != nullptr;
    }

    void step(ByteView turn) override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        joined_.clear();
        left_.clear();
        effects_.clear();
        for (auto& player : state_.players) player.previous = std::exchange(player.input, player.input.guess());
        for (TurnReader reader{turn}; const auto entry = reader.next();) apply(*entry);
        for (auto& player : state_.players) player.count_held_keys();

        StepOf<G> step{{++state_.tick, state_.tick_rate, state_.rng, joined_, left_}, state_.players, effects_};
        if constexpr (detail::HasContent<G>)
            state_.game.step(step, *content_);
        else
            state_.game.step(step);
    }

    void save(Bytes& snapshot) const override { encode(state_, snapshot); }

    [[nodiscard]] std::unique_ptr<AnySimulation> clone() const override { return std::make_unique<Simulation>(*this); }
    void assign(const AnySimulation& other) override { state_ = static_cast<const Simulation&>(other).state_; }

    void guess_input(Seat seat, Bytes& input) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        const auto* player = detail::find_player(state_.players, seat);
        encode(player != nullptr ? Input{player->input.guess()} : Input{}, input);
    }

    void play_bot([[maybe_unused]] Seat seat, [[maybe_unused]] Rng& rng, [[maybe_unused]] Bytes& input) const override {
        if constexpr (detail::HasContentBot<G>)
            encode<Copying::in_blocks, Input>(game().bot(seat, decode<Input>(input), rng, *content_), input);
        else if constexpr (detail::HasPlainBot<G>)
            encode<Copying::in_blocks, Input>(game().bot(seat, decode<Input>(input), rng), input);
        else
            throw Error{"this game has no bot"};
    }

    [[nodiscard]] std::size_t effect_count() const override { return effects_.size(); }
    void save_effect(std::size_t index, Bytes& effect) const override { encode(effects_[index], effect); }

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
    void apply(const TurnEntry& entry) {
        auto& players = state_.players;
        auto* const player = detail::find_player(players, entry.seat);
        if ((player == nullptr) != (entry.kind == EntryKind::join)) {
            detail::fail_to_decode("a turn joins a seat that is taken, or acts for one that is empty");
        }
        switch (entry.kind) {
            case EntryKind::input: player->input = decode<Input>(entry.payload); break;
            case EntryKind::presence: player->connected = decode<bool>(entry.payload); break;
            case EntryKind::join: join(entry.seat, entry.payload); break;
            case EntryKind::leave:
                players.erase(players.begin() + (player - players.data()));
                left_.push_back(entry.seat);
                break;
        }
    }

    void join(Seat seat, ByteView identity) {
        auto& players = state_.players;
        const auto place =
            std::find_if(players.begin(), players.end(), [&](const auto& other) { return other.seat > seat; });
        auto& player = *players.emplace(place);
        decode<Identity>(identity, player);
        player.seat = seat;
        joined_.push_back(seat);
    }

    State<G> state_;
    const ContentOf<G>* content_;
    std::vector<Seat> joined_;
    std::vector<Seat> left_;
    std::vector<EffectOf<G>> effects_;
};

}  // namespace instep
