#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include <instep/sim/game_rules.hpp>

#include "lockstep/bot.hpp"
#include "replay/replay_reader.hpp"
#include "replay/replay_writer.hpp"
#include "support/race.hpp"

namespace instep::test {

/// A race between two bots, with every state kept.
struct Sample {
    explicit Sample(Tick ticks) {
        auto simulation = rules.simulate(header.seed);
        std::vector<Bot> bots{{rules, 1}, {rules, 2}};
        states.push_back(encode(simulation.state()));
        for (Tick tick = 1; tick <= ticks; ++tick) {
            Bytes turn;
            for (const Seat seat : {Seat{0}, Seat{1}}) {
                if (tick == 1) add_entry(turn, {EntryKind::join, seat, encode(Identity{"a\r\n\x1a"})});
                Bytes guess;
                simulation.guess_input(seat, guess);
                const ByteView input = bots[seat].next(simulation, seat);
                if (!std::ranges::equal(input, guess)) add_entry(turn, {EntryKind::input, seat, input});
            }
            simulation.step(turn);
            turns.push_back({turn, simulation.hash()});
            states.push_back(encode(simulation.state()));
        }
    }

    [[nodiscard]] Bytes file(Tick keyframe_interval) const {
        ReplayWriter writer{header, 0, states.front()};
        for (const SealedTurn& sealed : turns) {
            writer.add_turn(sealed.turn, sealed.hash);
            if (writer.tick() % keyframe_interval == 0) writer.add_keyframe(states[writer.tick()]);
        }
        writer.finish();
        return writer.take();
    }

    /// Reads to the end, and says whether all that it read is this match.
    [[nodiscard]] bool is_in(ReplayReader& reader) const {
        while (reader.next()) {
            const SealedTurn& sealed = turns.at(reader.tick() - 1);
            if (!std::ranges::equal(reader.turn(), sealed.turn) || reader.hash() != sealed.hash) return false;
            if (reader.has_keyframe() && !std::ranges::equal(reader.keyframe(), states[reader.tick()])) return false;
        }
        return true;
    }

    GameRules<Race> rules;
    MatchHeader header{.game = rules.info(), .match = "final", .build = "test", .seed = 9};
    std::vector<SealedTurn> turns;
    std::vector<Bytes> states;
};

inline void write_file(const std::filesystem::path& path, ByteView bytes) {
    std::filesystem::remove(path);  // Some file systems wait for the disk when a file is truncated.
    std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

}  // namespace instep::test
