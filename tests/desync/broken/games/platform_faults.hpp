#pragma once

// Faults that show only between two builds.

#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <type_traits>
#include <unordered_set>

#include <instep/sim/trig.hpp>

#include "tiny.hpp"

namespace instep::test {

template <bool Mended>
struct UnorderedIteration : Tiny {
    std::uint32_t hit_order = 0;

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        std::conditional_t<Mended, std::set<std::uint32_t>, std::unordered_set<std::uint32_t>> hit;
        while (hit.size() < 40) hit.insert(step.rng().below(1000));
        for (const std::uint32_t id : hit) hit_order = 31 * hit_order + id;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(hit_order));
    }
};

template <bool Mended>
struct SortWithTies : Tiny {
    /// More than 32, since libraries sort short ranges stably.
    std::array<std::uint8_t, 100> ranking{};

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        std::array<std::uint32_t, 100> scores{};
        for (std::uint32_t& score : scores) score = step.rng().below(4);
        std::iota(ranking.begin(), ranking.end(), std::uint8_t{0});
        std::sort(ranking.begin(), ranking.end(), [&](std::uint8_t left, std::uint8_t right) {
            return Mended && scores[left] == scores[right] ? left < right : scores[left] > scores[right];
        });
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(ranking));
    }
};

template <bool Mended>
struct TwoDraws : Tiny {
    Vec2 spawn;

    void place(Fixed x, Fixed y) { spawn = {x, y}; }

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        Rng& rng = step.rng();
        if constexpr (Mended) {
            spawn = rng.between(Vec2{}, Vec2{100_fx, 100_fx});
        } else {
            place(rng.between(0_fx, 100_fx), rng.between(0_fx, 100_fx));  // NOLINT(two-draws): the planted fault
        }
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(spawn));
    }
};

template <bool Mended>
struct LibrarySine : Tiny {
    std::int64_t swell = 0;

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        for (int wave = 0; wave < 1000; ++wave) {
            const Fixed angle = step.rng().between(0_fx, 100_fx);
            swell += Mended ? sin(angle).raw() : static_cast<std::int64_t>(::sinf(angle.to_float()) * 0x1p30F);
        }
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(swell));
    }
};

template <bool Mended>
struct LongWidth : Tiny {
    std::conditional_t<Mended, std::int64_t, long> gold = 0;

    void step(Step<Input>& step) {
        if (is_fired(step)) ++gold;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(gold));
    }
};

template <bool Mended>
struct CharSign : Tiny {
    using Direction = std::conditional_t<Mended, std::int8_t, char>;
    std::int32_t position = 0;

    void step(Step<Input>& step) {
        const auto backwards = static_cast<Direction>(-1);
        if (is_fired(step)) position += backwards;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position));
    }
};

}  // namespace instep::test
