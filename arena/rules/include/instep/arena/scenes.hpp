#pragma once

// Start leads to the first wave, each wave to the next, the last or a lost one to the scoreboard, and that to the next
// round's start. The gallery is a detour from Start. Times are in seconds.

#include <cstdint>

#include <cereal/cereal.hpp>

#include <instep/sim/fixed.hpp>

namespace instep::arena {

struct Context;

/// Shows who has joined. Ships can already fly.
struct Start {
    Fixed time_left = 4_fx;  ///< Runs while anyone is seated.

    void update(Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(time_left));
    }
};

struct Wave {
    static constexpr std::uint32_t per_round = 10;

    std::uint32_t number = 1;
    std::uint32_t to_come = 0;  ///< Monsters that have yet to spawn.
    Fixed elapsed;
    Fixed next_pack;  ///< A timer.

    void enter(Context& context);
    void update(Context& context);
    void exit(Context& context);

    void validate() const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(number), CEREAL_NVP(to_come), CEREAL_NVP(elapsed), CEREAL_NVP(next_pack));
    }
};

struct Scoreboard {
    std::uint32_t wave = 1;  ///< The wave that the round ended in.
    bool is_victory = false;
    Fixed time_left = 6_fx;

    void enter(Context& context);
    void update(Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(wave), CEREAL_NVP(is_victory), CEREAL_NVP(time_left));
    }
};

/// A `Dancer` for each of the 30 easings, in three columns of ten.
struct Gallery {
    void enter(Context& context);
    void update(Context& context);
    void exit(Context& context);

    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

}  // namespace instep::arena
