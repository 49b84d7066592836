#pragma once

#include <instep/sim/game.hpp>

using namespace instep::literals;
using instep::Fixed, instep::Key, instep::Vec2;

struct Pong {
    static constexpr std::string_view name = "pong";
    static constexpr int version = 1;
    static constexpr int max_players = 2;
    using Input = instep::Keys<Key::up, Key::down>;

    static constexpr Vec2 court{800_fx, 480_fx};
    static constexpr Fixed paddle_reach = 45_fx;   // Pixels either side of its centre.
    static constexpr Fixed paddle_speed = 420_fx;  // Pixels a second.
    static constexpr int winning_score = 7;

    struct Side {
        std::string player;
        Vec2 paddle;
        std::int32_t score = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(player), CEREAL_NVP(paddle), CEREAL_NVP(score));
        }
    };

    std::array<Side, 2> sides{{{"", {0_fx, court.y / 2}}, {"", {court.x, court.y / 2}}}};
    Vec2 ball = court / 2;
    Vec2 velocity{360_fx, 90_fx};

    void step(instep::Step<Input>& step) {
        for (const auto& player : step.players()) {
            Side& side = sides[player.seat];
            side.player = player.name;
            if (player.is_down(Key::up)) side.paddle.y -= step.per_second(paddle_speed);
            if (player.is_down(Key::down)) side.paddle.y += step.per_second(paddle_speed);
            side.paddle.y = std::clamp(side.paddle.y, paddle_reach, court.y - paddle_reach);
        }

        ball += step.per_second(velocity);
        if (ball.y < 0_fx) velocity.y = abs(velocity.y);
        if (ball.y > court.y) velocity.y = -abs(velocity.y);
        if (ball.x < 0_fx) return_or_miss(sides[0], sides[1], step.rng());
        if (ball.x > court.x) return_or_miss(sides[1], sides[0], step.rng());
    }

    void return_or_miss(const Side& defender, Side& attacker, instep::Rng& rng) {
        const Fixed off_centre = ball.y - defender.paddle.y;
        if (abs(off_centre) <= paddle_reach) {
            ball.x = defender.paddle.x;
            velocity = {-velocity.x, off_centre * 8};
        } else {
            ++attacker.score;
            ball = court / 2;
            velocity.y = rng.between(-200_fx, 200_fx);
        }
    }

    /// The winner, once there is one.
    std::optional<Side> result() const {
        for (const Side& side : sides) {
            if (side.score == winning_score) return side;
        }
        return std::nullopt;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sides), CEREAL_NVP(ball), CEREAL_NVP(velocity));
    }
};
