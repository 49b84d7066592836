#pragma once

#include <exception>
#include <string>

#include <instep/desync/detail/verdict.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/error.hpp>

#include "state/value_text.hpp"

namespace instep::detail {

/// The verdict that `examine` fills in. What it throws becomes the error, so that one bad file does not stop the rest.
[[nodiscard]] Verdict guarded_verdict(const std::string& subject, const auto& examine) {
    Verdict verdict{.subject = subject};
    try {
        examine(verdict);
    } catch (const std::exception& failure) {
        const std::string cause = failure.what();
        verdict.error = cause.contains(subject) ? cause : subject + ": " + cause;
    }
    return verdict;
}

/// The game threw an exception.
class GameThrew : public Error {
public:
    GameThrew(Tick tick, const std::string& reason)
        : Error{"the game failed on tick " + std::to_string(tick) + ": " + escape_bytes(reason)},
          tick_{tick},
          reason_{reason} {}

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }

private:
    Tick tick_;
    std::string reason_;
};

/// Steps as the server does. Whatever the game throws becomes `GameThrew`.
inline void step_or_explain(AnySimulation& simulation, ByteView turn) {
    const auto fail = [tick = simulation.tick() + 1](const std::string& reason) { throw GameThrew{tick, reason}; };
    try {
        simulation.step(turn);
        static_cast<void>(simulation.result());
    } catch (const std::exception& failure) {
        fail(failure.what());
    } catch (...) {
        fail("an exception of an unknown type");
    }
}

}  // namespace instep::detail
