#include "search.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "check/threads.hpp"

namespace instep::detail {

Search search_seeds(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options,
                    std::chrono::seconds time, unsigned threads) {
    const auto share_done = [time, start = std::chrono::steady_clock::now()] {
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start} / time;
    };
    const Progress progress{options.on_progress};
    CheckOptions first_options = options;
    first_options.on_progress = [&](double) { progress(share_done()); };
    if (Finding first = examine(game, match, first_options); !first.verdict) return {1, {std::move(first)}};

    const CheckOptions quick{.against = options.against, .wait_for_clock = false, .own_tool = options.own_tool};
    std::atomic<std::uint64_t> seeds = 1;
    std::atomic<bool> has_error = false;
    std::mutex mutex;
    std::vector<Finding> findings;
    const auto work = [&] {
        for (BotMatch next = match; share_done() < 1 && !has_error;) {
            next.seed = match.seed + seeds++;
            Finding finding = examine(game, next, quick);
            if (finding.verdict) continue;
            if (!finding.is_failure()) has_error = true;
            const std::scoped_lock lock{mutex};
            if (std::ranges::count(findings, finding.kind(), &Finding::kind) == 0)
                findings.push_back(std::move(finding));
        }
    };
    std::vector<std::future<void>> workers(thread_count(threads));
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    for (auto& worker : workers) {
        while (worker.wait_for(progress_period) != std::future_status::ready) progress(share_done());
        worker.get();
    }
    // The experiments that give a cause need the process to themselves.
    for (Finding& finding : findings) {
        BotMatch again = match;
        again.seed = finding.inputs.header.seed;
        if (Finding alone = examine(game, again, quick); alone.is_failure()) finding = std::move(alone);
    }
    return {seeds, std::move(findings)};
}

}  // namespace instep::detail
