#pragma once

#include <array>
#include <string_view>

#include <instep/sim/game.hpp>

namespace instep::test {

using namespace instep::literals;

/// The smallest whole game: each tap of the space bar is a stride of random length.
struct Race {
    static constexpr std::string_view name = "race";
    static constexpr int version = 1;
    using Input = instep::Keys<instep::Key::space>;

    std::array<instep::Fixed, instep::max_seats> distance{};

    void step(instep::Step<Input>& step) {
        for (const auto& player : step.players()) {
            if (player.key(instep::Key::space) == instep::KeyState::tap) {
                distance[player.seat] += step.rng().between(1_fx, 3_fx);
            }
        }
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(distance));
    }
};

}  // namespace instep::test
