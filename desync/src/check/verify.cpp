#include <instep/desync/detail/verify.hpp>
#include <mutex>
#include <shared_mutex>
#include "threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

#include "build_names.hpp"
#include "examine.hpp"
#include "other_build.hpp"
#include "protocol/text.hpp"
#include "recording.hpp"
#include "replay/replay_reader.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

/// The recorded turns from the keyframe before `first` up to `last`, and the hashes that they led to.
MatchInputs read_stretch(const Rules& rules, ReplayReader& replay, Tick first, Tick last,
                         std::vector<std::uint64_t>& hashes) {
    replay.seek(first);
    MatchInputs inputs{.header = replay.header(), .snapshot = {replay.keyframe().begin(), replay.keyframe().end()}};
    inputs.header.game = rules.info();
    while (replay.tick() < last && replay.next()) {
        inputs.turns.emplace_back(replay.turn().begin(), replay.turn().end());
        hashes.push_back(replay.hash());
    }
    return inputs;
}

/// Tells a game that is not deterministic from one whose rules have changed, by checking the ticks up to the mismatch.
std::string cause_of_mismatch(const GameUnderTest& game, ReplayReader& replay, const CheckOptions& options, Tick tick) {
    std::vector<std::uint64_t> hashes;
    MatchInputs inputs = read_stretch(*game.rules, replay, tick - 1, tick, hashes);
    const detail::Finding finding =
        detail::examine(game, std::move(inputs), {.wait_for_clock = false, .own_tool = options.own_tool});
    if (const auto& fault = finding.verdict.divergence; fault && fault->kind != Divergence::Kind::overflow) {
        return "the game fails `check`: " + (fault->likely_cause.empty() ? fault->summary : fault->likely_cause);
    }
    const std::string& recorder = replay.header().build;
    const bool is_other_build =
        detail::missing_build(game.rules->info().build, recorder, {game.rules->info().build}).has_value();
    return "the rules have changed, which `rerecord` accepts" +
           (is_other_build
                ? "; if not, run `check` with --against for the recorder's build (" + escape_bytes(recorder) + ')'
                : "; if not, run `check` on this file");
}

/// `looks_for_cause` needs this to be the only match that the process is playing.
Verdict verify_file(const GameUnderTest& game, const std::filesystem::path& path, const CheckOptions& options,
                    bool looks_for_cause) {
    return detail::guarded_verdict(path_to_utf8(path), [&](Verdict& verdict) {
        ReplayReader replay{path};
        if (replay.evidence() || replay.test_case()) {
            verdict = check(game, path, options);
            return;
        }
        detail::follow_recording(*game.rules, replay, Progress{options.on_progress}, verdict);
        if (verdict.divergence) {
            if (looks_for_cause)
                verdict.divergence->likely_cause = cause_of_mismatch(game, replay, options, verdict.tick);
        } else if (!options.against.empty()) {
            std::vector<std::uint64_t> hashes;
            const MatchInputs inputs =
                read_stretch(*game.rules, replay, replay.first_tick(), replay.last_tick(), hashes);
            detail::compare_with_builds(options.against, *game.rules, inputs, hashes, verdict);
        }
    });
}

/// Other files may be what spoils this one, so it is verified again with none running.
Verdict verify_among_others(const GameUnderTest& game, const std::filesystem::path& path, const CheckOptions& options,
                            std::shared_mutex& playing) {
    std::shared_lock together{playing};
    Verdict verdict = verify_file(game, path, options, false);
    if (!verdict.divergence) return verdict;
    together.unlock();

    const std::unique_lock alone{playing};
    if (Verdict again = verify_file(game, path, options, true); !again) return again;
    verdict.divergence->likely_cause =
        "it passes alone, so step uses a static or global variable, which the threads that play other files share";
    return verdict;
}

}  // namespace

Verdict verify(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    return verify_file(game, replay, options, true);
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

    const std::size_t threads = std::min<std::size_t>(detail::thread_count(options.threads), files.size());
    std::atomic<std::size_t> next_file = 0;
    std::shared_mutex playing;
    const auto work = [&] {
        for (std::size_t index = next_file++; index < files.size(); index = next_file++) {
            CheckOptions own = options.check;
            own.on_progress = [&](double share) { shares_done[index].store(share, std::memory_order_relaxed); };
            results[index].set_value(threads > 1 ? verify_among_others(game, files[index], own, playing)
                                                 : verify(game, files[index], own));
            shares_done[index] = 1;
        }
    };
    std::vector<std::future<void>> workers(threads);
    for (auto& worker : workers) worker = std::async(std::launch::async, work);

    Verdicts verdicts;
    for (auto& result : awaited) {
        while (result.wait_for(detail::progress_period) != std::future_status::ready) {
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
