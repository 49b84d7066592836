#pragma once

#include <optional>
#include <vector>

#include <instep/arena_view/painter.hpp>

#include "client/window/picture.hpp"
#include "support/arena_match.hpp"

/// A match without a network, drawn without a window.
class Screen {
public:
    using Arena = instep::arena::Arena;

    explicit Screen(const instep::test::ArenaMatch::Options& options) : match{options} {}

    /// Steps one tick, and draws the moment `blend` of the way through it.
    void frame(float blend = 1) {
        const instep::Simulation<Arena> previous = match.simulation();
        match.run(1);
        std::vector<instep::Effect<instep::Bytes>> effects;
        for (const auto& effect : match.simulation().effects()) effects.push_back({.value = instep::encode(effect)});

        instep::AnyView view{{.seat = seat, .blend = blend}, &previous, &match.simulation(), effects};
        timing_.running += timing_.delta;
        painter.draw(picture.canvas, instep::View<Arena>{view}, timing_);
    }

    instep::test::ArenaMatch match;
    instep::arena::Painter painter;
    Picture picture{1280, 768};
    std::optional<instep::Seat> seat = 0;

private:
    instep::FrameTiming timing_{.delta = std::chrono::duration<float>{1.F / 60}};
};
