#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/recording.hpp>
#include <instep/sim/simulation.hpp>

// Xlib defines Status as a macro for int. An alias serves Xlib's users as well, and leaves instep::Status alone.
#ifdef Status
#undef Status
using Status = int;
#endif

namespace instep {

enum class Status : std::uint8_t {
    connecting,
    waiting,  ///< For the match to start.
    loading,  ///< A snapshot.
    playing,
    paused,  ///< By the server. Inputs are not taken.
    reconnecting,
    finished,      ///< The match ended, or this client left it.
    refused,       ///< By the server.
    disconnected,  ///< The server cannot be reached, or this client cannot go on.
    failed         ///< The game failed on the server, which ended the match.
};

/// Nothing follows these four.
[[nodiscard]] constexpr bool is_final(Status status) {
    return status >= Status::finished;
}

using EffectId = std::uint64_t;

/// Something that a step emitted.
template <class Value>
struct Effect {
    EffectId id = 0;
    Tick tick = 0;
    /// False if it is only predicted so far. A later view then lists its id as confirmed or as cancelled.
    bool confirmed = false;
    Value value{};
};

/// The part of a view that is the same for every game.
struct ViewBase {
    Status status = Status::connecting;
    /// A phrase to show the player, which for a final status says why. Empty while playing. It may quote the server.
    std::string message;
    /// Empty for a spectator, and until the server has given one.
    std::optional<Seat> seat;
    /// False until the first snapshot. The states are then those of a match that nobody has joined.
    bool has_state = false;
    int tick_rate = default_tick_rate;
    /// That of `current`.
    Tick tick = 0;
    /// How far this frame lies from `previous` (0) towards `current` (1).
    float blend = 1;
    /// A wrong prediction was replaced since the last view, so things may have jumped.
    bool corrected = false;

    /// The last tick that the server has sealed and this client has checked, and its hash.
    Tick confirmed_tick = 0;
    std::uint64_t hash = 0;
    Duration round_trip{};

    /// Why the match ended, once this client has played its last tick.
    std::optional<EndCause> end_cause;

    /// The fate of effects that were handed out as predicted. Each is listed once.
    std::span<const EffectId> confirmed_effects;
    std::span<const EffectId> cancelled_effects;
};

struct AnyView : ViewBase {
    const AnySimulation* previous = nullptr;
    const AnySimulation* current = nullptr;
    std::span<const Effect<Bytes>> effects;
    const AnySimulation* confirmed = current;
    /// Null until the server has sent one.
    const Bytes* result = nullptr;
};

/// What to draw. All that it refers to stays unchanged until the next `update`.
template <class G>
struct View : ViewBase {
    /// `view` must come from a session with the rules of `G`.
    explicit View(const AnyView& view) : View{view, typed(*view.previous), typed(*view.current)} {}

    const G& previous;
    /// Predicted, so it may never come true. Prediction stops short of a state that has a `result`.
    const G& current;
    /// The state at `confirmed_tick`, which every client and the server share.
    const G& confirmed;
    /// The server's, once the game has ended the match.
    std::optional<ResultOf<G>> result;
    /// As of `current`, in order of seat.
    std::span<const Player<typename G::Input>> players;
    const ContentOf<G>& content;
    /// Those that no earlier view has handed out.
    std::vector<Effect<EffectOf<G>>> effects;

private:
    View(const AnyView& view, const Simulation<G>& before, const Simulation<G>& now)
        : ViewBase{static_cast<const ViewBase&>(view)},
          previous{before.game()},
          current{now.game()},
          confirmed{typed(*view.confirmed).game()},
          players{now.players()},
          content{now.content()} {
        if (view.result != nullptr) result = decode<ResultOf<G>>(*view.result);
        for (const Effect<Bytes>& effect : view.effects) {
            effects.push_back({effect.id, effect.tick, effect.confirmed, decode<EffectOf<G>>(effect.value)});
        }
    }

    static const Simulation<G>& typed(const AnySimulation& simulation) {
        return static_cast<const Simulation<G>&>(simulation);
    }
};

}  // namespace instep
