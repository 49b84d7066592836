#include <instep/desync/detail/verify.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include <instep/common/replay_player.hpp>

#include "guarded_verdict.hpp"
#include "inputs.hpp"
#include "other_build.hpp"
#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

constexpr std::chrono::milliseconds progress_period{100};

/// The recorder's state at the tick that differs is not in the file, so the fields come from its next keyframe.
Divergence explain_mismatch(const Rules& rules, AnySimulation& simulation, ReplayReader& replay) {
    Divergence divergence{.check = "recording",
                          .tick = replay.tick(),
                          .summary = "this build differs from the recording",
                          .left_name = "recorded",
                          .right_name = "now",
                          .likely_cause =
                              "the rules have changed (`rerecord` accepts that), or are not deterministic "
                              "(`check` finds why); the recorder was " +
                              escape_bytes(replay.header().build)};
    try {
        while (!replay.has_keyframe() && replay.next()) detail::step_or_explain(simulation, replay.turn());
        if (!replay.has_keyframe()) throw Error{"no keyframe follows to show the fields"};
        Bytes state;
        simulation.save(state);
        divergence.diff = diff_states(rules.info().state, replay.keyframe(), state);
        divergence.summary += "; at the next keyframe, tick " + std::to_string(replay.tick()) +
                              (divergence.diff.total == 0 ? ", they agree again" : ":");
    } catch (const Error& obstacle) {
        divergence.summary += std::string{"; "} + obstacle.what();
    }
    return divergence;
}

void compare_recording_with_builds(const Rules& rules, ReplayReader& replay, const CheckOptions& options,
                                   Verdict& verdict) {
    replay.seek(replay.first_tick());
    MatchInputs inputs{.header = replay.header(), .snapshot = {replay.keyframe().begin(), replay.keyframe().end()}};
    std::vector<std::uint64_t> hashes{replay.hash()};
    while (replay.next()) {
        inputs.turns.emplace_back(replay.turn().begin(), replay.turn().end());
        hashes.push_back(replay.hash());
    }
    detail::compare_with_builds(options.against, rules, inputs, hashes, verdict);
}

/// Throws if the game fails again, or if the file cannot show whether it would.
void replay_failure(AnySimulation& simulation, const GameFailure& failure, Verdict& verdict) {
    const std::string when = "on tick " + std::to_string(verdict.tick + 1) + " (" + escape_bytes(failure.reason) + ')';
    if (!failure.turn) throw Error{"the match failed " + when + ", in a way that playing its turns cannot show again"};
    detail::step_or_explain(simulation, *failure.turn);
    Bytes state;
    simulation.save(state);
    if (state.size() > max_snapshot_bytes) throw Error{"the game failed " + when + ", and does again"};
    verdict.notes.push_back("the game's failure " + when + " does not recur");
}

void verify_recording(const Rules& rules, ReplayReader& replay, const CheckOptions& options, Verdict& verdict) {
    require_same_game(rules, replay);
    verdict.first_tick = replay.first_tick();
    const auto length = static_cast<double>(replay.last_tick() - replay.first_tick() + 1);
    const auto simulation = rules.load(replay.keyframe());
    for (Bytes state;; detail::step_or_explain(*simulation, replay.turn())) {
        simulation->save(state);
        verdict.tick = replay.tick();
        verdict.hash = hash_bytes(state);
        if (verdict.hash != replay.hash()) {
            verdict.divergence = explain_mismatch(rules, *simulation, replay);
            return;
        }
        if (options.on_progress) options.on_progress(static_cast<double>(verdict.tick - verdict.first_tick) / length);
        if (!replay.next()) break;
    }
    verdict.truncated = replay.is_cut_short();
    if (replay.failure()) replay_failure(*simulation, *replay.failure(), verdict);
    if (!options.against.empty()) compare_recording_with_builds(rules, replay, options, verdict);
}

std::string describe_report(const ReplayReader& report, const ClientEvidence& evidence, bool was_compared) {
    const std::string& server_build = report.header().build;
    std::string text = "this report's desync at tick " + std::to_string(evidence.tick) + " does not recur";
    if (was_compared || evidence.build == server_build) return text;
    return text + " on this build alone; it was between " + escape_bytes(server_build) + " and " +
           escape_bytes(evidence.build) + ", so try --against";
}

/// Only the user knows whether that is the fix at work, or state that the report's first snapshot lacks.
void note_other_history(const Rules& rules, ReplayReader& report, Verdict& verdict) {
    Verdict history;
    verify_recording(rules, report, {}, history);
    if (!history.divergence) return;
    const std::string field = history.divergence->field();
    verdict.notes.push_back("this build leaves the server's history at tick " + std::to_string(history.tick) +
                            (field.empty() ? "" : " (" + field + ')') +
                            "; unless the rules have changed, a member is missing from serialize");
}

}  // namespace

Verdict verify(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    return detail::guarded_verdict(path_to_utf8(replay), [&](Verdict& verdict) {
        ReplayReader reader{replay};
        const auto& evidence = reader.evidence();
        if (!evidence) return verify_recording(*game.rules, reader, options, verdict);
        verdict = check(game, replay, options);
        if (!verdict) return;
        verdict.notes.push_back(describe_report(reader, *evidence, !options.against.empty()));
        if (reader.header().game.identity == game.rules->info().identity)
            note_other_history(*game.rules, reader, verdict);
    });
}

std::vector<std::filesystem::path> find_replays(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> files;
    for (const auto& path : paths) {
        std::error_code unreadable;  // The reader says what is wrong with such a path.
        if (!std::filesystem::is_directory(path, unreadable)) {
            files.push_back(path);
            continue;
        }
        const auto before = std::ssize(files);
        for (const auto& entry : std::filesystem::recursive_directory_iterator{path}) {
            if (entry.path().extension() == replay_extension && !entry.is_directory()) files.push_back(entry.path());
        }
        if (std::ssize(files) == before) throw Error{"there is no .replay file in " + path_to_utf8(path)};
        std::sort(files.begin() + before, files.end());
    }
    return files;
}

Verdicts verify_all(const GameUnderTest& game, const std::vector<std::filesystem::path>& files,
                    const BatchOptions& options) {
    std::vector<std::promise<Verdict>> results(files.size());
    std::vector<std::atomic<double>> shares_done(files.size());
    std::vector<std::future<Verdict>> awaited;
    awaited.reserve(files.size());
    for (auto& result : results) awaited.push_back(result.get_future());

    std::atomic<std::size_t> next_file = 0;
    const auto work = [&] {
        for (std::size_t index = next_file++; index < files.size(); index = next_file++) {
            CheckOptions own = options.check;
            own.on_progress = [&](double share) { shares_done[index].store(share, std::memory_order_relaxed); };
            results[index].set_value(verify(game, files[index], own));
            shares_done[index] = 1;
        }
    };
    const unsigned threads = options.threads > 0 ? options.threads : std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::future<void>> workers(std::min<std::size_t>(threads, files.size()));
    for (auto& worker : workers) worker = std::async(std::launch::async, work);

    Verdicts verdicts;
    for (auto& result : awaited) {
        while (result.wait_for(progress_period) != std::future_status::ready) {
            double done = 0;
            for (const auto& share : shares_done) done += share;
            if (options.check.on_progress) options.check.on_progress(done / static_cast<double>(files.size()));
        }
        verdicts.each.push_back(result.get());
        if (options.on_verdict) options.on_verdict(verdicts.each.back());
    }
    return verdicts;
}

}  // namespace instep
