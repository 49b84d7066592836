#include <vector>

#include "bench.hpp"
#include "support/arena_match.hpp"

namespace instep {
namespace {

using arena::Arena;
using test::ArenaMatch;

constexpr double frame = 1e9 / default_tick_rate;

/// A state in mid-wave, and the turns that the bots played next.
struct Stretch {
    Stretch(const ArenaMatch::Options& options, Tick from, Tick length) : match{options}, start{match.simulation()} {
        match.run(from);
        start = match.simulation();
        for (Tick tick = 0; tick < length; ++tick) {
            match.run(1);
            turns.push_back(match.last_turn());
        }
    }

    void check(std::uint64_t hash) const {
        if (hash != match.simulation().hash()) throw Error{"re-simulating Arena gave another hash"};
    }

    ArenaMatch match;
    Simulation<Arena> start;
    std::vector<Bytes> turns;
};

constexpr Tick mid_wave = 600;

void time_rollback() {
    const Stretch stretch{ArenaMatch::eight_players(10'000), mid_wave, 8};
    Simulation<Arena> simulation = stretch.start;
    Bytes snapshot;
    std::uint64_t hash = 0;
    const auto [time] = bench::time_each(1, [&] {
        simulation.assign(stretch.start);
        for (const Bytes& turn : stretch.turns) simulation.step(turn);
        simulation.save(snapshot);
        hash = hash_bytes(snapshot);
    });
    stretch.check(hash);
    bench::report(
        {"Arena, 10,000 monsters: restore, 8 ticks, hash", time, "a 60 Hz frame", frame, bench::times_faster(4)});
}

/// What a server, a client and `verify` all do on each tick.
double time_of_hashed_tick(const Stretch& stretch) {
    Simulation<Arena> simulation = stretch.start;
    Bytes snapshot;
    std::uint64_t hash = 0;
    const auto [time] = bench::time_each(stretch.turns.size(), [&] {
        simulation.assign(stretch.start);
        for (const Bytes& turn : stretch.turns) {
            simulation.step(turn);
            simulation.save(snapshot);
            hash = hash_bytes(snapshot);
        }
    });
    stretch.check(hash);
    return time;
}

void run() {
    constexpr Tick ticks_in_an_hour = 3600 * default_tick_rate;
    constexpr Tick ticks_in_a_round = 310 * default_tick_rate;
    bench::report({"Eight-player Arena: step, snapshot, hash",
                   time_of_hashed_tick({ArenaMatch::eight_players(), 0, ticks_in_a_round}), "an hour in 2 s",
                   2e9 / ticks_in_an_hour, bench::within(1)});
    time_rollback();
    bench::report({"Arena, 100,000 monsters: step, snapshot, hash",
                   time_of_hashed_tick({ArenaMatch::eight_players(100'000), mid_wave, 10}), "a 60 Hz frame", frame,
                   bench::within(1)});
    bench::report({"Arena, 64 players in a wave: step, snapshot, hash",
                   time_of_hashed_tick({{.bots = static_cast<int>(max_seats)}, 6000, 1000})});
}

const bench::Suite suite{"arena", run};

}  // namespace
}  // namespace instep
