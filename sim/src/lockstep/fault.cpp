#include "fault.hpp"

#include <vector>

#include <instep/sim/error.hpp>

#include "state/value.hpp"

namespace instep {
namespace {

/// Each costs one load of the state.
constexpr std::size_t max_candidates_of_a_kind = 16;

/// Adds the address of the lowest byte of each of the first few numbers of this kind.
void collect(const Value& value, TypeKind kind, std::vector<const std::byte*>& found, std::size_t limit) {
    if (value.kind() == kind) found.push_back(value.bytes().data());
    if (value.type().is_engine()) return;
    Parts parts = value.parts();
    for (std::size_t index = 0; !parts.done() && found.size() < limit; ++index) {
        const Value part = parts.next();
        // Settings never change in a real match, so a fault there would be a poor rehearsal.
        if (value.kind() == TypeKind::structure && value.type().members[index].name == "settings") continue;
        collect(part, kind, found, limit);
    }
}

}  // namespace

std::unique_ptr<AnySimulation> with_injected_fault(const Rules& rules, const AnySimulation& simulation) {
    Bytes snapshot;
    simulation.save(snapshot);
    const Layout layout{rules.info().state};
    std::vector<Value> objects;
    const Value state = layout.read(snapshot, &objects);

    std::vector<const std::byte*> candidates;
    if (const auto game = state.find("game")) {
        for (const TypeKind kind : {TypeKind::fixed, TypeKind::signed_integer, TypeKind::unsigned_integer,
                                    TypeKind::floating, TypeKind::boolean}) {
            const std::size_t limit = candidates.size() + max_candidates_of_a_kind;
            collect(*game, kind, candidates, limit);
            for (const Value& object : objects) collect(object, kind, candidates, limit);
        }
    }
    if (const auto rng = state.find("rng")) candidates.push_back(rng->bytes().data());

    for (const std::byte* candidate : candidates) {
        std::byte& lowest = snapshot[static_cast<std::size_t>(candidate - snapshot.data())];
        lowest ^= std::byte{1};
        try {
            return rules.load(snapshot);
        } catch (const DecodeError&) {
            lowest ^= std::byte{1};
        }
    }
    throw Error{"cannot inject a desync: the game refuses to load its own snapshot"};
}

}  // namespace instep
