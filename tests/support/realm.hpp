#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include <instep/sim/error.hpp>
#include <instep/sim/game.hpp>

namespace instep::test {

struct Grant {
    Seat seat = 0;
    std::int32_t gold = 0;

    void validate() const {
        if (seat > 3) throw DecodeError{"there is no such seat"};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat), CEREAL_NVP(gold));
    }
};

struct Banish {
    Seat seat = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat));
    }
};

/// Makes the step call `Content::on_trap`.
struct Trap {
    std::uint8_t kind = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(kind));
    }
};

/// A game that takes commands, and counts what reached it. It ends on the tick that its settings name.
struct Realm {
    static constexpr std::string_view name = "realm";
    static constexpr int version = 1;
    static constexpr int max_players = 4;
    using Input = Keys<Key::space>;
    using Command = std::variant<Grant, Banish, Trap>;

    struct Settings {
        /// 0 for never.
        std::int32_t last_tick = 0;
        std::int32_t rounds = 1;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(last_tick), CEREAL_NVP(rounds));
        }
    };

    struct Content {
        std::int32_t tax = 0;
        std::function<void(int kind)> on_trap;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(tax));
        }
    };
    static Content load_content() { return {}; }

    /// By seat.
    struct Books {
        std::array<std::int32_t, max_players> taps{};
        std::array<std::int32_t, max_players> gold{};

        bool operator==(const Books&) const = default;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(taps), CEREAL_NVP(gold));
        }
    };

    Settings settings;
    Books books;
    Tick tick = 0;
    Tick last_leave = 0;
    std::int32_t ticks_away = 0;

    void step(Step<Input, NoEffect, Command>& step, const Content& content) {
        tick = step.tick();
        if (!step.left().empty()) last_leave = tick;
        for (const auto& player : step.players()) {
            if (player.key(Key::space) == KeyState::tap) ++books.taps[player.seat];
            if (!player.connected) ++ticks_away;
        }
        for (const Command& command : step.commands()) {
            if (const auto* grant = std::get_if<Grant>(&command)) books.gold[grant->seat] += grant->gold - content.tax;
            if (const auto* banish = std::get_if<Banish>(&command)) step.remove_player(banish->seat, "banished");
            if (const auto* trap = std::get_if<Trap>(&command)) content.on_trap(trap->kind);
        }
    }

    [[nodiscard]] std::optional<Books> result() const {
        return tick > 0 && tick == settings.last_tick ? std::optional{books} : std::nullopt;
    }

    [[nodiscard]] static Input tap() {
        Input input;
        input.set(Key::space, false, true);
        return input;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(books), CEREAL_NVP(tick), CEREAL_NVP(last_leave),
                CEREAL_NVP(ticks_away));
    }
};

}  // namespace instep::test
