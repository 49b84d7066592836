#include "match_threads.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr Duration look_interval = 250ms;
constexpr Duration stuck_after = 2s;

}  // namespace

bool MatchThreads::Watched::is_stuck() const {
    return seen_for >= stuck_after;
}

void MatchThreads::run(const std::shared_ptr<const void>& owner) {
    const auto wanted = static_cast<std::size_t>(services_.options.threads);
    std::unique_lock lock{mutex_};
    bool is_stopped = false;
    do {
        while (!is_stopped && threads_.size() < wanted + stuck_count()) start_thread(owner);
        if (watched_.empty()) {
            changed_.wait(lock, [this] { return running_ == 0 || !watched_.empty(); });
        } else if (!changed_.wait_for(lock, look_interval, [this] { return running_ == 0; })) {
            for (Watched& watched : watched_) look_at(watched);
        }
        services_.metrics.stuck_steps = stuck_count();
        // A stuck handler counts as work, so the loop would never run out.
        is_stopped = local_now() >= stop_at_;
        if (is_stopped) loop_.stop();
    } while (running_ > (is_stopped ? stuck_count() : 0));

    const bool is_any_stuck = running_ > 0;
    lock.unlock();
    for (std::thread& thread : threads_) is_any_stuck ? thread.detach() : thread.join();
}

void MatchThreads::start_thread(const std::shared_ptr<const void>& owner) {
    ++running_;
    threads_.emplace_back([this, owner] {
        for (bool has_returned = false; !has_returned;) {
            try {
                loop_.run();
                has_returned = true;
            } catch (const std::exception& error) {
                services_.faults.warning("unexpected error", {{"reason", error.what()}});
            }
        }
        const std::scoped_lock lock{mutex_};
        --running_;
        changed_.notify_all();
    });
}

void MatchThreads::look_at(Watched& watched) {
    HostedMatch& match = *watched.match;
    const bool was_stuck = watched.is_stuck();
    const std::uint64_t call = match.current_call();
    const bool is_same_call = call == std::exchange(watched.call, call) && call != 0;
    watched.seen_for = is_same_call ? watched.seen_for + look_interval : Duration{};

    if (watched.is_stuck() != was_stuck) {
        match.set_stuck(!was_stuck);
        services_.log.write(was_stuck ? LogLevel::info : LogLevel::error,
                            was_stuck ? "a stuck step has returned" : "a step has not returned for two seconds",
                            {{"match", match.name()}, {"tick", match.tick_in_progress()}});
    }
    const bool is_out_of_time = watched.seen_for >= services_.options.step_limit || local_now() >= drain_deadline_;
    if (watched.is_stuck() && is_out_of_time && !match.is_abandoned()) {
        match.abandon("a step did not return within " + std::to_string(watched.seen_for / 1s) + " s");
    }
}

std::size_t MatchThreads::stuck_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(watched_, &Watched::is_stuck));
}

void MatchThreads::watch(std::shared_ptr<HostedMatch> match) {
    const std::scoped_lock lock{mutex_};
    watched_.push_back({std::move(match)});
    if (watched_.size() == 1) changed_.notify_all();
}

void MatchThreads::forget(const HostedMatch& match) {
    const std::scoped_lock lock{mutex_};
    std::erase_if(watched_, [&](const Watched& watched) { return watched.match.get() == &match; });
    services_.metrics.stuck_steps = stuck_count();
}

void MatchThreads::drain(LocalTime deadline) {
    const std::scoped_lock lock{mutex_};
    drain_deadline_ = deadline;
}

void MatchThreads::finish() {
    loop_.finish();
    const std::scoped_lock lock{mutex_};
    if (!watched_.empty()) stop_at_ = local_now() + TcpConnection::linger;
}

}  // namespace instep
