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
        verdict.error = cause.find(subject) == std::string::npos ? subject + ": " + cause : cause;
    }
    return verdict;
}

/// Steps as the server does, and adds the tick to whatever the game throws.
inline void step_or_explain(AnySimulation& simulation, ByteView turn) {
    const auto fail = [tick = simulation.tick() + 1](const std::string& reason) {
        throw Error{"the game failed on tick " + std::to_string(tick) + ": " + escape_bytes(reason)};
    };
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
