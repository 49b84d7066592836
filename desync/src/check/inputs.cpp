#include "inputs.hpp"

#include <algorithm>
#include <string>

#include <instep/common/replay_player.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/detail/turn.hpp>
#include <instep/sim/error.hpp>

#include "guarded_verdict.hpp"
#include "lockstep/bot.hpp"
#include "os/new_file.hpp"
#include "replay/replay_writer.hpp"
#include "state/labels.hpp"
#include "state/migrate.hpp"
#include "state/value.hpp"

namespace instep {
namespace {

/// The ticks on which one bot comes and goes. It is never away for a tick of 0.
struct Attendance {
    Tick joins = 1;
    Tick drops = 0;
    Tick returns = 0;
    Tick leaves = 0;
};

Attendance attendance_of(std::size_t seat, std::size_t players, const BotMatch& match) {
    const Tick eighth = match.ticks / 8;
    if (!match.comings_and_goings || players < 3 || eighth == 0) return {};
    if (seat == 0) return {.drops = 4 * eighth, .returns = 5 * eighth, .leaves = 7 * eighth};
    return {.joins = seat + 1 == players ? 2 * eighth : 1};
}

class BotPlayers {
public:
    BotPlayers(const Rules& rules, const BotMatch& match) : rules_{rules}, match_{match} {
        const std::size_t players = match.player_count(rules);
        for (Rng seeds{match.seed}; bots_.size() < players;) bots_.emplace_back(rules, seeds.next64());
    }

    [[nodiscard]] Bytes next_turn(const AnySimulation& simulation) {
        Bytes turn;
        for (std::size_t seat = 0; seat < bots_.size(); ++seat) act(simulation, static_cast<Seat>(seat), turn);
        return turn;
    }

    [[nodiscard]] bool has_changed_an_input() const { return has_changed_an_input_; }

private:
    void act(const AnySimulation& simulation, Seat seat, Bytes& turn) {
        const Tick tick = simulation.tick() + 1;
        const Attendance plan = attendance_of(seat, bots_.size(), match_);
        if (tick == plan.joins) {
            add_entry(turn, {EntryKind::join, seat, encode(Identity{.name = "bot " + std::to_string(seat)})});
        } else if (!simulation.is_seated(seat)) {
            return;
        } else if (tick == plan.leaves || std::ranges::count(simulation.removals(), seat, &Removal::seat) > 0) {
            add_entry(turn, {EntryKind::leave, seat});
        } else if (tick == plan.drops || tick == plan.returns) {
            add_entry(turn, {EntryKind::presence, seat, encode(tick == plan.returns)});
            add_entry(turn, {EntryKind::input, seat, rules_.neutral_input()});
        } else if (tick < plan.drops || tick > plan.returns) {
            const ByteView input = bots_[seat].next(simulation, seat);
            simulation.guess_input(seat, guess_);
            if (std::ranges::equal(input, guess_)) return;
            add_entry(turn, {EntryKind::input, seat, input});
            has_changed_an_input_ = true;
        }
    }

    const Rules& rules_;
    const BotMatch& match_;
    std::vector<Bot> bots_;
    Bytes guess_;
    bool has_changed_an_input_ = false;
};

Bytes migrate_turn(const Rules& rules, const GameInfo& old, ByteView old_turn, Doubts& doubts) {
    const GameInfo& game = rules.info();
    Bytes turn;
    for (TurnReader reader{old_turn}; auto entry = reader.next();) {
        Bytes payload;
        if (entry->kind == EntryKind::input) {
            entry->payload = payload = migrate(old.input, entry->payload, game.input, rules.neutral_input(), &doubts);
        } else if (entry->kind == EntryKind::command) {
            if (!old.command || !game.command) throw Error{"the replay has a command, and the game takes none"};
            entry->payload = payload =
                migrate(*old.command, entry->payload, *game.command, rules.default_command(), &doubts);
        }
        add_entry(turn, *entry);
    }
    return turn;
}

/// A turn that seats everyone in the snapshot.
Bytes joins_of(const Rules& rules, ByteView snapshot) {
    Bytes turn;
    for (const SeatedPlayer& player : rules.load(snapshot)->seated_players()) {
        add_entry(turn, {EntryKind::join, player.seat, encode(player.identity)});
    }
    return turn;
}

}  // namespace

std::unique_ptr<AnySimulation> MatchInputs::start(const Rules& rules) const {
    return snapshot.empty() ? rules.start(header.seed, header.tick_rate, header.settings) : rules.load(snapshot);
}

std::unique_ptr<AnySimulation> MatchInputs::play(const Rules& rules, std::size_t count) const {
    auto simulation = start(rules);
    for (const Bytes& turn : std::span{turns}.first(count)) detail::step_or_explain(*simulation, turn);
    return simulation;
}

std::size_t BotMatch::player_count(const Rules& rules) const {
    constexpr std::size_t usual = 4;
    const std::size_t count = players.value_or(std::min(usual, rules.max_players()));
    if (count >= 1 && count <= rules.max_players()) return count;
    throw Error{"a match of this game takes from 1 to " + std::to_string(rules.max_players()) + " players"};
}

MatchInputs play_bots(const Rules& rules, const BotMatch& match, const Progress& progress) {
    MatchInputs inputs;
    play_bots(rules, match, progress, inputs);
    return inputs;
}

void play_bots(const Rules& rules, const BotMatch& match, const Progress& progress, MatchInputs& inputs) {
    inputs = {.header = {.game = rules.info(),
                         .match = "bots",
                         .build = rules.info().build,
                         .seed = match.seed,
                         .tick_rate = match.tick_rate.value_or(rules.default_tick_rate()),
                         .settings = make_settings(rules, match.settings)}};
    BotPlayers bots{rules, match};
    const auto simulation = inputs.start(rules);
    while (simulation->tick() < match.ticks && !simulation->result()) {
        inputs.turns.push_back(bots.next_turn(*simulation));
        detail::step_or_explain(*simulation, inputs.turns.back());
        progress(simulation->tick(), match.ticks);
    }
    if (!bots.has_changed_an_input()) {
        throw Error{"no bot ever changed its input, so the match proves nothing: play longer, or give the game a bot"};
    }
}

MatchInputs read_inputs(const Rules& rules, ReplayReader& replay) {
    const GameInfo& old = replay.header().game;
    const GameInfo& game = rules.info();
    if (old.identity.name != game.identity.name) require_same_game(rules, replay);

    MatchInputs inputs{.header = replay.header()};
    inputs.header.game = game;
    inputs.header.build = game.build;
    inputs.header.settings =
        migrate(old.settings, replay.header().settings, game.settings, rules.default_settings(), &inputs.doubts);
    if (replay.first_tick() > 0) {
        Bytes fresh;
        inputs.start(rules)->save(fresh);
        inputs.snapshot = migrate(old.state, replay.keyframe(), game.state, fresh, &inputs.doubts);
    }
    const bool is_same_input = is_identical(old.input, game.input) &&
                               (!old.command || (game.command && is_identical(*old.command, *game.command)));
    const auto add_turn = [&](ByteView turn) {
        inputs.turns.push_back(is_same_input ? Bytes(turn.begin(), turn.end())
                                             : migrate_turn(rules, old, turn, inputs.doubts));
    };
    while (replay.next()) add_turn(replay.turn());
    if (const auto& failure = replay.failure(); failure && failure->turn) add_turn(*failure->turn);
    return inputs;
}

MatchInputs from_tick_zero(const Rules& rules, const MatchInputs& inputs) {
    MatchInputs fresh{.header = inputs.header, .turns = {joins_of(rules, inputs.snapshot)}};
    const auto simulation = fresh.start(rules);
    detail::step_or_explain(*simulation, fresh.turns.front());
    for (const Bytes& turn : inputs.turns) {
        if (simulation->result()) break;
        detail::step_or_explain(*simulation, fresh.turns.emplace_back(turn));
    }
    return fresh;
}

void record(const Rules& rules, const MatchInputs& inputs, NewFile file, const RecordOptions& options) {
    const auto simulation = inputs.start(rules);
    const Tick first_tick = simulation->tick();
    Bytes state;
    simulation->save(state);
    ReplayWriter writer{inputs.header, first_tick, state, nullptr, options.test_case ? &*options.test_case : nullptr};
    std::optional<GameFailure> failure;
    for (const Bytes& turn : inputs.turns) {
        try {
            detail::step_or_explain(*simulation, turn);
        } catch (const detail::GameThrew& thrown) {
            failure = {thrown.reason(), turn};
            break;
        }
        writer.add_turn(turn, simulation->save_and_hash(state));
        if (writer.tick() % options.keyframe_interval == 0) writer.add_keyframe(state);
        file.write(writer.take());
        options.progress(writer.tick() - first_tick, inputs.turns.size());
    }
    writer.add_keyframe(state);
    writer.finish(failure);
    file.write(writer.take());
}

}  // namespace instep
