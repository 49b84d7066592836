#pragma once

// Faults that reach no saved field, or that are the same on every machine.

#include <atomic>
#include <optional>
#include <thread>

#include "tiny.hpp"

namespace instep::test {

/// Only `result` reads the member, and only after an hour.
template <bool Mended>
struct UnsavedScore : Tiny {
    std::int32_t clock = 0;
    std::array<std::int32_t, 4> score{};

    void step(Step<Input>& step) {
        ++clock;
        if (is_fired(step)) ++score[1];
    }

    [[nodiscard]] std::optional<std::int32_t> result() const {
        return clock < 216'000 ? std::nullopt : std::optional{score[1]};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(clock));
        if constexpr (Mended) archive(CEREAL_NVP(score));
    }
};

/// What a `Scratch` keeps from earlier ticks reaches an effect or the result, as a setting chooses.
template <bool Mended>
struct ScratchThatLasts : Tiny {
    struct Settings {
        bool emits = true;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(emits));
        }
    };
    using Effect = Vec2;

    Settings settings;
    Scratch<std::int32_t> shots;

    void step(Step<Input, Effect>& step) {
        *shots = (Mended ? 0 : *shots) + 1;
        if (settings.emits) step.emit({0_fx, Fixed{*shots}});
    }

    [[nodiscard]] std::optional<std::int32_t> result() const {
        return *shots > 100 ? std::optional{*shots} : std::nullopt;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings));
    }
};

template <bool Mended>
struct RacingThreads : Tiny {
    std::uint32_t winner = 0;

    void step(Step<Input>& /*step*/) {
        std::atomic<int> waiting = 2;
        std::atomic<std::uint32_t> last = 0;
        const auto race = [&](std::uint32_t runner) {
            for (--waiting; waiting > 0;) std::this_thread::yield();
            last = Mended ? 1 : runner;
        };
        std::thread first{race, 1};
        std::thread second{race, 2};
        first.join();
        second.join();
        winner = last;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(winner));
    }
};

template <bool Mended>
struct Overflow : Tiny {
    Fixed damage;
    Fixed angle;

    void step(Step<Input>& step) {
        angle = wrapping_add(angle, 20000_fx);
        if (step.tick() == 40) damage = Mended ? 400_fx / 500_fx * 100 : 400_fx * 100 / 500_fx;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(damage), CEREAL_NVP(angle));
    }
};

}  // namespace instep::test
