#pragma once

#include <cstdint>
#include <memory>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/rng.hpp>

#include "state/value.hpp"

namespace instep {

/// Plays any game: with the game's own `bot` if it has one, and otherwise with random, valid inputs that change about
/// five times a second, as a person's do. The same seed gives the same inputs on every platform.
class Bot {
public:
    /// `rules` must outlive the bot.
    Bot(const Rules& rules, std::uint64_t seed);

    /// The seat's encoded input for the next tick. Valid until the next call.
    [[nodiscard]] ByteView next(const AnySimulation& simulation, Seat seat);

private:
    void change_input();

    const Rules* rules_;
    std::shared_ptr<const Layout> layout_;
    Rng rng_;
    Bytes input_;
    Bytes candidate_;
    Bytes guess_;
};

}  // namespace instep
