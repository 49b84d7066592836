// Snapshots with pointers, records and an engine, through the game's own types and through the schema.

#include <instep/common/value_json.hpp>

#include "fuzzer.hpp"
#include "state/document.hpp"
#include "state/migrate.hpp"
#include "support/dogfight.hpp"
#include "support/engines.hpp"

namespace instep::fuzz {
namespace {

struct Everything : test::Dogfight {
    External<test::SummedMachine<{.has_checksum = true}>> engine;

    void serialize(auto& archive) { archive(cereal::base_class<Dogfight>(this), CEREAL_NVP(engine)); }
};

const Rules& rules() {
    static const GameRules<Everything> rules;
    return rules;
}

Bytes snapshot_at(int ticks) {
    const auto simulation = rules().start(1, 60, {});
    for (int tick = 0; tick < ticks; ++tick) simulation->step(test::tapping_turn(tick));
    Bytes snapshot;
    simulation->save(snapshot);
    return snapshot;
}

void read_by_schema(ByteView input) {
    static const Bytes reference = snapshot_at(60);
    const Schema& schema = rules().info().state;
    static_cast<void>(to_json(schema, input));
    static_cast<void>(diff_states(schema, reference, input));
    static_cast<void>(hash_snapshot(schema, input));
    static_cast<void>(migrate(schema, input, schema, reference));
}

void load_and_copy(ByteView input) {
    const auto simulation = rules().load(input);
    Bytes buffer;
    require(simulation->clone()->hash(buffer) == simulation->hash(buffer), "a copy has the same hash");
}

}  // namespace

std::vector<Bytes> seeds() {
    return {snapshot_at(0), snapshot_at(10), snapshot_at(90)};
}

void consume(ByteView input) {
    for (const auto reader : {&read_by_schema, &load_and_copy}) {
        try {
            reader(input);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): refusing is right
        }
    }
}

}  // namespace instep::fuzz
