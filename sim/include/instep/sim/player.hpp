#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <cereal/cereal.hpp>

#include <instep/sim/keys.hpp>
#include <instep/sim/limits.hpp>
#include <instep/sim/turn.hpp>

namespace instep {

namespace detail {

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

}  // namespace instep
