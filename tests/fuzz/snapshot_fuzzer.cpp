// Arena's snapshots, through both of their readers: the game's own types, and the schema.

#include <algorithm>

#include <instep/common/value_json.hpp>
#include <instep/sim/detail/state_diff.hpp>

#include "fuzzer.hpp"
#include "support/arena_match.hpp"

namespace instep::fuzz {
namespace {

using test::ArenaMatch;

Bytes snapshot_of(const ArenaMatch::Options& options, Tick tick) {
    ArenaMatch match{options};
    match.run(tick);
    Bytes snapshot;
    match.simulation().save(snapshot);
    return snapshot;
}

void read_by_schema(ByteView input) {
    static const Bytes reference = snapshot_of({.bots = 2}, 1);
    const Schema& schema = ArenaMatch::rules().info().state;
    static_cast<void>(to_json(schema, input));
    static_cast<void>(diff_states(schema, reference, input));
}

void load_and_play(ByteView input) {
    const auto simulation = ArenaMatch::rules().load(input);
    Bytes saved;
    simulation->save(saved);
    require(std::ranges::equal(saved, input), "a state has one encoding");
    for (int tick = 0; tick < 2; ++tick) simulation->step({});
}

}  // namespace

std::vector<Bytes> seeds() {
    return {snapshot_of({.bots = 1}, 0), snapshot_of({.bots = 2}, 20), snapshot_of({.bots = 2}, 900),
            snapshot_of({.bots = 1, .settings = {.gallery = true}}, 20)};
}

void consume(ByteView input) {
    for (const auto reader : {&read_by_schema, &load_and_play}) {
        try {
            reader(input);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): refusing is right
        }
    }
}

}  // namespace instep::fuzz
