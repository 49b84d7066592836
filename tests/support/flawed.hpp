#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <instep/sim/game_rules.hpp>

#include "tally.hpp"

namespace instep::test {

/// A build of `Tally` that is wrong on some ticks. It passes the handshake for the real one.
struct Flawed : Tally {
    struct Content {
        std::function<bool(Tick)> is_wrong;

        template <class Archive>
        void serialize(Archive& /*archive*/) {}
    };
    static Content load_content() { return {}; }

    void step(Step<Input, Effect>& step, const Content& content) {
        Tally::step(step);
        if (content.is_wrong && content.is_wrong(step.tick())) luck += Fixed{1};
    }
};

inline std::shared_ptr<const Rules> wrong_when(std::function<bool(Tick)> is_wrong) {
    return std::make_shared<GameRules<Flawed>>(Flawed::Content{std::move(is_wrong)});
}

inline std::shared_ptr<const Rules> wrong_on(Tick tick) {
    return wrong_when([tick](Tick now) { return now == tick; });
}

}  // namespace instep::test
