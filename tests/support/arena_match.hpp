#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <instep/arena/arena.hpp>
#include <instep/sim/game_rules.hpp>

namespace instep::test {

inline constexpr Tick second = default_tick_rate;

/// Arena without a network: bots and scripted players go straight into turns.
class ArenaMatch {
public:
    using Arena = arena::Arena;

    struct Options {
        std::uint64_t seed = 1;
        int bots = 0;  ///< They take the first seats.
        int tick_rate = default_tick_rate;
        Arena::Settings settings{};
    };

    /// The benchmarks' "eight-player Arena", or the same with more monsters.
    static Options eight_players(std::int32_t monsters = 144) { return {.bots = 8, .settings{.monsters = monsters}}; }

    static const GameRules<Arena>& rules() {
        static const GameRules<Arena> made_once;
        return made_once;
    }

    explicit ArenaMatch(const Options& options)
        : simulation_{rules().simulate(options.seed, options.tick_rate, options.settings)},
          bot_rng_{options.seed, 1},
          bots_{options.bots} {
        for (int seat = 0; seat < bots_; ++seat) join(static_cast<Seat>(seat), "bot " + std::to_string(seat));
    }

    // These take effect on the next tick.

    void join(Seat seat, const std::string& name) {
        add_entry(next_turn_, {EntryKind::join, seat, encode(Identity{.name = name})});
        inputs_[seat] = {};
    }

    void leave(Seat seat) {
        add_entry(next_turn_, {EntryKind::leave, seat, {}});
        inputs_.erase(seat);
    }

    void set_connected(Seat seat, bool connected) {
        add_entry(next_turn_, {EntryKind::presence, seat, encode(connected)});
    }

    void press(Seat seat, Key key) { input(seat).set(key, true, true); }
    void release(Seat seat, Key key) { input(seat).set(key, false, false); }
    Arena::Input& input(Seat seat) { return inputs_.at(seat); }

    void run(Tick ticks) {
        for (; ticks > 0; --ticks) step();
    }

    /// False if `done()` is still false after `most_ticks`.
    template <class Done>
    bool run_until(Done done, Tick most_ticks) {
        for (; most_ticks > 0 && !done(); --most_ticks) step();
        return done();
    }

    [[nodiscard]] const Simulation<Arena>& simulation() const { return simulation_; }
    [[nodiscard]] const Arena& game() const { return simulation_.game(); }
    [[nodiscard]] const Bytes& last_turn() const { return last_turn_; }

    /// Changes the game behind the rules' back, to set a scene.
    template <class Change>
    void edit(Change change) {
        State<Arena> state = simulation_.state();
        change(state.game);
        simulation_ = rules().resume(encode(state));
    }

private:
    void step() {
        for (auto& [seat, keys] : inputs_) {
            if (seat < bots_) keys = game().bot(seat, keys, bot_rng_);
            const auto* player = detail::find_player(simulation_.state().players, seat);
            const Arena::Input guess = player != nullptr ? player->input.guess() : Arena::Input{};
            if (keys != guess) add_entry(next_turn_, {EntryKind::input, seat, encode(keys)});
            keys = keys.guess();
        }
        last_turn_ = std::exchange(next_turn_, {});
        simulation_.step(last_turn_);
    }

    Simulation<Arena> simulation_;
    Rng bot_rng_;
    int bots_;
    std::map<Seat, Arena::Input> inputs_;
    Bytes next_turn_;
    Bytes last_turn_;
};

}  // namespace instep::test
