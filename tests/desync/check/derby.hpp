#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <type_traits>

#include <instep/desync/detail/game_under_test.hpp>
#include <instep/sim/game.hpp>

#include "check/inputs.hpp"
#include "support/scratch_folder.hpp"

namespace instep::test {

enum class Edition : std::uint8_t { first, new_constant, new_field, new_key, new_version, no_strides };

/// One game through several edits of its source.
template <Edition Of>
struct Derby {
    static constexpr std::string_view name = "derby";
    static constexpr int version = Of == Edition::new_version ? 2 : 1;
    using Input = std::conditional_t<Of == Edition::new_key, Keys<Key::b, Key::space>, Keys<Key::space>>;

    static constexpr Tick hill_tick = 250;
    static constexpr Fixed hill = Of == Edition::new_constant || Of == Edition::no_strides ? 7_fx : 5_fx;

    std::array<Fixed, 4> distance{};
    std::uint32_t strides = 0;
    std::uint32_t cheers = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) {
            if (player.key(Key::space) != KeyState::tap) continue;
            distance[player.seat] += step.rng().between(1_fx, 3_fx);
            if (Of != Edition::no_strides) ++strides;
        }
        if (step.tick() == hill_tick) distance[1] -= hill;
        if (Of == Edition::new_field) ++cheers;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        if constexpr (Of == Edition::new_field) archive(CEREAL_NVP(cheers));
        archive(CEREAL_NVP(distance));
        if constexpr (Of != Edition::no_strides) archive(CEREAL_NVP(strides));
    }
};

template <Edition Of>
const GameUnderTest& derby() {
    static const GameUnderTest game = game_under_test<Derby<Of>>();
    return game;
}

/// A folder of replays of 600 ticks, with a keyframe every 100.
struct ReplayFolder : ScratchFolder {
    std::filesystem::path add(const char* name, const GameUnderTest& game, std::uint64_t seed = 1) const {
        record(*game.rules, play_bots(*game.rules, {.seed = seed, .ticks = 600}), NewFile{path() / name},
               {.keyframe_interval = 100});
        return path() / name;
    }
};

inline void damage(const std::filesystem::path& path) {
    std::fstream file{path, std::ios::in | std::ios::out | std::ios::binary};
    file.seekp(static_cast<std::streamoff>(std::filesystem::file_size(path) / 2));
    file << "damage";
}

}  // namespace instep::test
