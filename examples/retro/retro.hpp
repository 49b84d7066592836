#pragma once

#include "core.hpp"

/// Any libretro core, as a networked game for two.
struct Retro {
    using Key = instep::Key;

    static constexpr std::string_view name = "retro";
    static constexpr int version = 1;
    static constexpr int max_players = 2;
    /// In the order of libretro's buttons: B, Y, select, start, the four directions, A, X, L and R.
    using Input = instep::Keys<Key::z, Key::a, Key::space, Key::enter, Key::up, Key::down, Key::left, Key::right,
                               Key::x, Key::s, Key::q, Key::w>;
    using Content = Cartridge;

    instep::External<Core> core;

    static Content load_content() { return Cartridge::from_environment(); }

    void step(instep::Step<Input>& step, const Content& /*cartridge*/) {
        Core::Pads pads{};
        for (const auto& player : step.players()) {
            for (std::size_t button = 0; button < Input::bound.size(); ++button) {
                if (player.is_down(Input::bound[button])) pads[player.seat] |= static_cast<std::uint16_t>(1U << button);
            }
        }
        core->run(pads, step.is_shown());
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(core));
    }
};
