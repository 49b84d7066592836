#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <instep/sim/detail/unsaved.hpp>
#include <instep/sim/game_rules.hpp>

namespace instep {

namespace detail {

template <class G>
concept AllowsOverflow = requires { requires G::allow_overflow; };

}  // namespace detail

/// A game with its types erased, and what checks need that `Rules` does not have. Each function may be empty.
struct GameUnderTest {
    std::shared_ptr<const Rules> rules;
    Schema effect;
    bool allows_overflow = false;

    /// Saves through `serialize` alone, never copying an array as a block.
    std::function<void(const AnySimulation&, Bytes&)> save_by_field;
    /// Given a simulation and one that was loaded from its snapshot.
    std::function<std::vector<detail::UnsavedMember>(const AnySimulation&, const AnySimulation&)> find_unsaved;
    std::function<void(const AnySimulation&, const detail::FieldVisitor&)> walk_fields;
    /// The user's drawing code, which must not change what the next step does.
    std::function<void(const AnySimulation&)> draw;

    /// Set by `desync_main`: this program is the game's tool, so it can be started again to play a trace.
    bool is_own_tool = false;
    /// Set by `desync_main`: an overflow in a global's initialiser, or in loading the content.
    std::optional<std::string> overflow_at_start;
};

template <class G>
[[nodiscard]] GameUnderTest game_under_test(std::function<void(const G&)> draw = {}) {
    GameUnderTest game;
    game.rules = make_rules<G>();
    game.allows_overflow = detail::AllowsOverflow<G>;
    if constexpr (check_game<G>()) {
        static constexpr auto state_of = [](const AnySimulation& simulation) -> const State<G>& {
            return static_cast<const Simulation<G>&>(simulation).state();
        };
        game.effect = describe<EffectOf<G>, true>();
        game.save_by_field = [](const AnySimulation& simulation, Bytes& snapshot) {
            static_cast<const Simulation<G>&>(simulation).save_for(detail::Purpose::snapshot_by_field, snapshot);
        };
        game.find_unsaved = [](const AnySimulation& played, const AnySimulation& loaded) {
            return detail::find_unsaved(state_of(played).game, state_of(loaded).game);
        };
        game.walk_fields = [](const AnySimulation& simulation, const detail::FieldVisitor& visit) {
            detail::FieldWalker{visit}.walk(state_of(simulation));
        };
        if (draw)
            game.draw = [draw = std::move(draw)](const AnySimulation& simulation) { draw(state_of(simulation).game); };
    }
    return game;
}

}  // namespace instep
