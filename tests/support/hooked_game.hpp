#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <instep/sim/game.hpp>

namespace instep::test {

/// Counts taps. Its content is a hook, which lets a test into the ticks of one copy of the game, such as the server's.
struct HookedGame {
    static constexpr std::string_view name = "hooked";
    static constexpr int version = 1;
    using Input = Keys<Key::space>;

    struct Content {
        std::function<void(const Step<Input>& step)> on_step;

        template <class Archive>
        void serialize(Archive& /*archive*/) {}
    };
    static Content load_content() { return {}; }

    std::uint32_t taps = 0;

    void step(Step<Input>& step, const Content& content) {
        for (const auto& player : step.players()) taps += player.key(Key::space) == KeyState::tap ? 1U : 0U;
        if (content.on_step) content.on_step(step);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(taps));
    }
};

}  // namespace instep::test
