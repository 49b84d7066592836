#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/turn.hpp>
#include <instep/sim/fixed.hpp>
#include <instep/sim/keys.hpp>
#include <instep/sim/rng.hpp>
#include <instep/sim/vec2.hpp>

namespace instep {

namespace detail {

struct Showing {
    bool is_shown = false;
    bool was_asked = false;
};

template <class Input>
consteval std::size_t bound_key_count() {
    if constexpr (KeyInput<Input>)
        return Input::bound.size();
    else
        return 0;
}

}  // namespace detail

/// A seated player, as the simulation knows them. All of it is part of the state.
template <class Input>
struct Player : Identity {
    Seat seat = 0;
    /// False while the seat is only reserved for a player who dropped. Their input is then neutral.
    bool connected = true;
    Input input{};
    Input previous{};
    /// By place in `Input::bound`. Read it with `ticks_held`.
    std::array<std::uint32_t, detail::bound_key_count<Input>()> held_for{};

    /// Throws `Error` for a key that the game does not bind.
    [[nodiscard]] KeyState key(Key which) const
        requires KeyInput<Input>
    {
        return input.state_at(Input::index_of(which), previous);
    }

    /// `tap` or `hold`.
    [[nodiscard]] bool is_down(Key which) const
        requires KeyInput<Input>
    {
        return input.is_active(which);
    }

    /// 1 on `tap`, rising on `hold`. On `away` it is how long the press lasted, and on `none` it is 0.
    [[nodiscard]] Tick ticks_held(Key which) const
        requires KeyInput<Input>
    {
        return held_for[Input::index_of(which)];
    }

    /// Brings `held_for` up to date with this tick's input.
    void count_held_keys() {
        if constexpr (KeyInput<Input>) input.count_held(previous, held_for);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat));
        Identity::serialize(archive);
        archive(CEREAL_NVP(connected), CEREAL_NVP(input), CEREAL_NVP(previous), CEREAL_NVP(held_for));
    }
};

/// Time, chance and arrivals: the part of a step that is the same for every game. It lives for one call of `step`.
class StepContext {
public:
    /// `tick` is at least 1.
    StepContext(Tick tick, int tick_rate, Rng& rng, std::span<const Seat> joined = {}, std::span<const Seat> left = {},
                detail::Showing* showing = nullptr)
        : tick_{tick}, tick_rate_{tick_rate}, rng_{rng}, joined_{joined}, left_{left}, showing_{showing} {
        const auto rate = static_cast<std::uint64_t>(tick_rate);
        const auto ticks_into_second = static_cast<std::uint64_t>(tick - 1) % rate;
        second_before_ = (ticks_into_second << 32U) / rate;
        second_after_ = ((ticks_into_second + 1) << 32U) / rate;
    }

    /// The tick that this step produces: 1 for the first.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] int tick_rate() const { return tick_rate_; }

    /// The match's shared generator. Draw once per statement: C++ leaves the order of arguments open.
    [[nodiscard]] Rng& rng() { return rng_; }

    /// Seats taken on this tick, which are among the players already.
    [[nodiscard]] std::span<const Seat> joined() const { return joined_; }
    /// Seats given up on this tick, which are among the players no more.
    [[nodiscard]] std::span<const Seat> left() const { return left_; }

    /// Whether a player is about to see this tick for the first time. That is never so on a server, or when a tick is
    /// simulated again, so an engine may then skip its video and sound. Nothing that is saved or emitted may depend on
    /// it. A tick that is shown runs inside the client's `update`, on the caller's thread.
    [[nodiscard]] bool is_shown() const {
        if (showing_ == nullptr) return false;
        showing_->was_asked = true;
        return showing_->is_shown;
    }

    /// This tick's share of an amount per second. The shares of any second add up to exactly `amount`, at any tick
    /// rate, because each is the difference of two running totals.
    [[nodiscard]] Fixed per_second(Fixed amount) const {
        const std::int64_t raw = amount.raw();
        const auto size = static_cast<std::uint64_t>(raw < 0 ? -raw : raw);
        const auto share = static_cast<std::int64_t>((size * second_after_ >> 32U) - (size * second_before_ >> 32U));
        return Fixed::from_raw(static_cast<std::int32_t>(raw < 0 ? -share : share));
    }

    [[nodiscard]] Fixed64 per_second(std::same_as<Fixed64> auto amount) const {
        const auto total = [size = detail::unsigned_abs(amount.raw())](std::uint64_t part) {
            const auto product = detail::Int128::unsigned_product(size, part);
            return product.high << 32U | product.low >> 32U;
        };
        const std::uint64_t share = total(second_after_) - total(second_before_);
        return Fixed64::from_raw(static_cast<std::int64_t>(amount < 0 ? 0 - share : share));
    }

    template <class N = Fixed, std::size_t Size = 2>
    [[nodiscard]] BasicVec<N, Size> per_second(BasicVec<N, Size> amount) const {
        return amount.each([this](N part) { return per_second(part); }, amount);
    }

    /// The fewest whole ticks that last at least `duration`.
    [[nodiscard]] Tick ticks(std::chrono::milliseconds duration) const {
        return (duration.count() * tick_rate_ + std::milli::den - 1) / std::milli::den;
    }

    /// Rises from 0 towards 1 once every `period`, as exactly on day 30 as on tick 1. A period of 0 gives 0.
    [[nodiscard]] Fixed phase(std::chrono::milliseconds period) const {
        const std::int64_t cycle = period.count() * tick_rate_;
        if (cycle <= 0) return {};
        return Fixed::from_raw(static_cast<std::int32_t>((tick_ * std::milli::den % cycle << 16U) / cycle));
    }

private:
    Tick tick_;
    int tick_rate_;
    Rng& rng_;
    std::span<const Seat> joined_;
    std::span<const Seat> left_;
    detail::Showing* showing_;
    /// How much of the current second has passed before and after this tick, in units of 2^-32.
    std::uint64_t second_before_;
    std::uint64_t second_after_;
};

namespace detail {

[[noreturn]] void fail_on_empty_seat(Seat seat);

/// The player on `seat` in a list sorted by seat, or null.
template <class Players>
auto* find_player(Players& players, Seat seat) {
    const auto found =
        std::partition_point(players.begin(), players.end(), [&](const auto& player) { return player.seat < seat; });
    return found != players.end() && found->seat == seat ? &*found : nullptr;
}

}  // namespace detail

/// For a game that has commands and no effects: `Step<Input, NoEffect, Command>`.
using NoEffect = std::monostate;

/// All that a game's `step` may read besides its own state and content.
template <class Input, class Effect = NoEffect, class Command = std::monostate>
class Step : public StepContext {
public:
    Step(const StepContext& context, std::span<const Player<Input>> players, std::vector<Effect>& effects,
         const std::vector<Command>& commands, std::vector<Removal>& removals)
        : StepContext{context}, players_{players}, effects_{effects}, commands_{commands}, removals_{removals} {}

    /// In order of seat.
    [[nodiscard]] std::span<const Player<Input>> players() const { return players_; }

    /// Null if nobody has the seat.
    [[nodiscard]] const Player<Input>* find_player(Seat seat) const { return detail::find_player(players_, seat); }

    /// Throws `Error` if nobody has the seat.
    [[nodiscard]] const Player<Input>& player(Seat seat) const {
        const Player<Input>* found = find_player(seat);
        if (found == nullptr) detail::fail_on_empty_seat(seat);
        return *found;
    }

    /// Announces something to show or play, such as an explosion. It is no part of the state. However often a client
    /// re-simulates this tick, its view hands the effect out once.
    void emit(Effect effect) { effects_.push_back(std::move(effect)); }

    /// What the server sent into the match for this tick, in the order sent.
    [[nodiscard]] const std::vector<Command>& commands() const { return commands_; }

    /// Makes the server end this player's connection, and tell them why. The seat is in `left()` on the next tick.
    /// Throws `Error` if nobody has the seat.
    void remove_player(Seat seat, std::string reason) { removals_.push_back({player(seat).seat, std::move(reason)}); }

private:
    std::span<const Player<Input>> players_;
    std::vector<Effect>& effects_;
    const std::vector<Command>& commands_;
    std::vector<Removal>& removals_;
};

}  // namespace instep
