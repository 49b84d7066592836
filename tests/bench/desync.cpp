#include <cstdio>

#include <instep/arena/arena.hpp>
#include <instep/common/replay_player.hpp>
#include <instep/common/value_json.hpp>
#include <instep/desync/detail/verify.hpp>

#include "bench.hpp"
#include "check/compare.hpp"
#include "check/examine.hpp"
#include "support/scratch_folder.hpp"

namespace instep {
namespace {

constexpr Tick ticks_in_a_minute = 60 * default_tick_rate;
constexpr double millisecond = 1e6;

/// A large state of plain structs, one of which moves on each tick.
struct Dunes {
    static constexpr std::string_view name = "dunes";
    static constexpr int version = 1;
    using Input = Keys<Key::space>;

    struct Settings {
        std::uint32_t megabytes = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(megabytes));
        }
    };

    Settings settings;
    std::vector<Vec2> grains;

    void step(Step<Input>& step) {
        while (grains.size() * sizeof(Vec2) < settings.megabytes * std::size_t{1'000'000}) {
            grains.push_back(step.rng().between(Vec2{}, Vec2{1000_fx, 1000_fx}));
        }
        grains[step.rng().below(static_cast<std::uint32_t>(grains.size()))].x += 1_fx;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(grains));
    }
};

void require(const Verdict& verdict) {
    if (!verdict) throw Error{to_string(verdict)};
}

void report_size(const std::string& work, const std::filesystem::path& replay, Tick ticks) {
    constexpr double budget = 5;
    const double bytes = static_cast<double>(std::filesystem::file_size(replay)) / static_cast<double>(ticks);
    const double beyond_hash = bytes - sizeof(std::uint64_t);
    std::printf("| %s | %.2f B | a budget | %.0f B | | %s |\n", work.c_str(), beyond_hash, budget,
                beyond_hash <= budget ? "met" : "MISSED");
}

/// To the tick before each keyframe, in a file that has just been opened.
double worst_seek(const Rules& rules, const std::filesystem::path& replay, Tick ticks) {
    double worst = 0;
    for (Tick keyframe = default_keyframe_interval; keyframe <= ticks; keyframe += default_keyframe_interval) {
        const auto seek = [&] { ReplayPlayer{rules, replay}.seek(keyframe - 1); };
        worst = std::max(worst, std::min(bench::time_once(seek), bench::time_once(seek)));
    }
    return worst;
}

void time_replay(Tick minutes) {
    const GameUnderTest game = game_under_test<arena::Arena>();
    const Rules& rules = *game.rules;
    const Tick ticks = minutes * ticks_in_a_minute;
    const std::string of = " " + std::to_string(minutes) + " min of eight-player Arena";
    const test::ScratchFolder folder;
    const auto replay = folder.path() / "arena.replay";
    const MatchInputs inputs = play_bots(
        rules, {.ticks = ticks, .players = 8, .settings = {{"monsters", "144"}}, .comings_and_goings = false});
    record(rules, inputs, NewFile{replay});

    const auto verify_once = [&] { require(verify(game, replay)); };
    const double verifying = std::min({bench::time_once(verify_once), bench::time_once(verify_once)});
    bench::report({"`verify`" + of, verifying, "2 s an hour", 2000 * millisecond * static_cast<double>(minutes) / 60,
                   bench::within(1)});
    bench::report({"Open and seek, at worst, in" + of, worst_seek(rules, replay, ticks), "a budget", 50 * millisecond,
                   bench::within(1)});
    report_size("Replay of" + of + ", a tick beyond its hash", replay, ticks);
    bench::report(
        {"`diff` two recordings of" + of, bench::time_once([&] { require(diff_replays(rules, replay, replay)); })});
    if (minutes > 10) return;
    bench::report({"`check`" + of, bench::time_once([&] {
                       require(detail::examine(game, inputs, {.wait_for_clock = false}).verdict);
                   })});
}

void time_large_state(int megabytes) {
    constexpr Tick ticks = 10;
    const GameUnderTest game = game_under_test<Dunes>();
    const Rules& rules = *game.rules;
    const Schema& schema = rules.info().state;
    const std::string of = " a " + std::to_string(megabytes) + " MB state";
    MatchInputs inputs;
    inputs.header.game = rules.info();
    inputs.header.settings = make_settings(rules, {{"megabytes", std::to_string(megabytes)}});
    inputs.turns.resize(ticks);
    const auto state_after_a_tick = [&](std::uint64_t seed) {
        const auto simulation = rules.start(seed, default_tick_rate, inputs.header.settings);
        simulation->step({});
        Bytes state;
        simulation->save(state);
        return state;
    };
    const Bytes state = state_after_a_tick(1);
    const Bytes unlike = state_after_a_tick(2);
    Bytes alike = state;
    alike[alike.size() - 1] ^= std::byte{1};

    const auto time_diff = [&](const Bytes& other) {
        return bench::time_once([&] { bench::keep(diff_states(schema, state, other).fields.data()); });
    };
    bench::report({"Diff" + of + ", the last field differing", time_diff(alike)});
    bench::report({"Diff" + of + ", every field differing", time_diff(unlike)});
    bench::report(
        {"`dump`" + of, bench::time_once([&] { bench::keep(to_json(schema, state, JsonStyle::indented).data()); })});

    inputs.snapshot = state;
    const double checking =
        bench::time_once([&] { require(detail::examine(game, inputs, {.wait_for_clock = false}).verdict); });
    bench::report({"`check`" + of + ", a tick", checking / ticks});
    const test::ScratchFolder folder;
    record(rules, inputs, NewFile{folder.path() / "dunes.replay"});
    ReplayPlayer player{rules, folder.path() / "dunes.replay"};
    bench::report({"Seek to a keyframe of" + of, bench::time_once([&] { player.seek(player.last_tick()); })});
}

void run() {
    if (bench::is_quick()) {
        time_replay(1);
        time_large_state(1);
        return;
    }
    for (const Tick minutes : {6, 60}) time_replay(minutes);
    for (const int megabytes : {5, 50}) time_large_state(megabytes);
}

const bench::Suite suite{"desync", run};

}  // namespace
}  // namespace instep
