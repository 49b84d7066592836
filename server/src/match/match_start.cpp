#include "match_start.hpp"

#include <instep/sim/error.hpp>

#include "state/value_text.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr Duration max_spectator_delay = 1h;

void require_same_game(const Rules& rules, const GameIdentity& saved) {
    const std::string mismatch = describe_mismatch(rules.info().identity, "this build", saved, "the saved match");
    if (!mismatch.empty()) throw Error{escape_bytes(mismatch)};
}

void check_saved(const Rules& rules, const MatchOptions& options, const SavedMatch& saved) {
    require_same_game(rules, saved.header.game.identity);
    if (options.ticks && *options.ticks <= saved.tick) {
        throw Error{"the match is to end at tick " + std::to_string(*options.ticks) + ", but was saved at tick " +
                    std::to_string(saved.tick)};
    }
}

std::unique_ptr<AnySimulation> resimulate(const Rules& rules, const RecoveredMatch& recovered) {
    require_same_game(rules, recovered.checkpoint.choices.game);
    auto simulation = rules.load(recovered.checkpoint.snapshot);
    for (const SealedTurn& sealed : recovered.turns) simulation->step(sealed.turn);
    if (Bytes buffer; simulation->hash(buffer) != recovered.progress.hash ||
                      simulation->tick() != recovered.progress.tick ||
                      simulation->tick_rate() != recovered.checkpoint.choices.tick_rate) {
        throw Error{"this build comes to another state at tick " + std::to_string(recovered.progress.tick) +
                    ": its rules have changed, or the game is not deterministic"};
    }
    return simulation;
}

}  // namespace

void check_match_options(const Rules& rules, const MatchOptions& options) {
    const std::size_t seats = options.max_players.value_or(rules.max_players());
    if (seats < 1 || seats > rules.max_players()) {
        throw Error{"max-players must be from 1 to " + std::to_string(rules.max_players()) + " for this game"};
    }
    if (options.players < 1 || options.players > seats) {
        throw Error{"a match seats at most " + std::to_string(seats) + ", so it cannot wait for " +
                    std::to_string(options.players) + " players"};
    }
    if (options.ticks && *options.ticks < 1) throw Error{"a match must last at least one tick"};
    if (options.spectator_delay < 0s || options.spectator_delay > max_spectator_delay) {
        throw Error{"the spectators' delay must be from zero to one hour"};
    }
    if (options.saved) check_saved(rules, options, *options.saved);
}

MatchHeader header_for(const Rules& rules, const MatchOptions& options) {
    check_match_options(rules, options);
    MatchHeader header = options.saved ? options.saved->header
                                       : MatchHeader{.seed = options.seed,
                                                     .tick_rate = options.tick_rate.value_or(rules.default_tick_rate()),
                                                     .settings = options.settings.value_or(rules.default_settings())};
    header.game = rules.info();
    header.match = options.name;
    header.build = rules.info().build;
    return header;
}

std::unique_ptr<AnySimulation> first_state(const Rules& rules, const MatchHeader& header, const MatchOptions& options,
                                           const RecoveredMatch* recovered) {
    if (recovered != nullptr) return resimulate(rules, *recovered);
    if (!options.saved) return rules.start(header.seed, header.tick_rate, header.settings);
    auto simulation = rules.load(options.saved->snapshot);
    if (simulation->tick() != options.saved->tick || simulation->tick_rate() != header.tick_rate) {
        throw Error{"the saved state is not of the tick or the tick rate that was saved with it"};
    }
    if (simulation->result()) throw Error{"the saved match is over: start from an earlier tick"};
    return simulation;
}

}  // namespace instep
