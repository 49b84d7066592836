#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <instep/sim/game.hpp>

namespace instep::test {

/// A game that keeps books on what reached it, so that a test can tell a lost press from a doubled one.
/// Space fires a numbered shot, drawn from the generator and announced as an effect; W walks.
struct Tally {
    static constexpr std::string_view name = "tally";
    static constexpr int version = 1;
    using Input = Keys<Key::space, Key::w>;

    struct Effect {
        Seat seat = 0;
        std::int32_t shot = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(seat), CEREAL_NVP(shot));
        }
    };

    struct Books {
        std::int32_t shots = 0;
        std::int32_t ticks_walked = 0;
        Tick joined_at = 0;
        Tick left_at = 0;

        bool operator==(const Books&) const = default;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(shots), CEREAL_NVP(ticks_walked), CEREAL_NVP(joined_at), CEREAL_NVP(left_at));
        }
    };

    Fixed luck;
    std::int32_t total_shots = 0;
    /// By seat, for whoever had it last.
    std::vector<Books> books;

    void step(Step<Input, Effect>& step) {
        for (const Seat seat : step.left()) books[seat].left_at = step.tick();
        for (const Seat seat : step.joined()) {
            if (seat >= books.size()) books.resize(seat + 1U);
            books[seat] = {.joined_at = step.tick()};
        }
        for (const auto& player : step.players()) {
            Books& own = books[player.seat];
            if (player.is_down(Key::w)) ++own.ticks_walked;
            if (player.key(Key::space) != KeyState::tap) continue;
            ++total_shots;
            luck = step.rng().between(Fixed{}, Fixed::from_raw(1 << 16));
            step.emit({player.seat, ++own.shots});
        }
    }

    /// A tap too short to be held at the end of its tick.
    [[nodiscard]] static Input tap() {
        Input input;
        input.set(Key::space, false, true);
        return input;
    }

    [[nodiscard]] static Input press(Key key) {
        Input input;
        input.set(key, true, true);
        return input;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(luck), CEREAL_NVP(total_shots), CEREAL_NVP(books));
    }
};

}  // namespace instep::test
