#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "hosted_match.hpp"

namespace instep {

/// The threads that run a server's event loop, and the watchdog that notices when the game keeps one of them.
///
/// A stuck thread is replaced, so the other matches go on. At the step limit its match is abandoned. The thread itself
/// cannot be stopped, and is left behind when the server returns.
class MatchThreads {
public:
    /// The references must outlive it.
    MatchThreads(EventLoop& loop, Services& services) : loop_{loop}, services_{services} {}

    /// Runs the loop until it has no more work, and watches from this thread. `owner` is kept alive by every thread,
    /// and must own this object and all that the loop's handlers use.
    void run(const std::shared_ptr<const void>& owner);

    // These may come from any thread.
    void watch(std::shared_ptr<HostedMatch> match);
    void forget(const HostedMatch& match);
    /// From this time on, a stuck match is abandoned without waiting for the step limit.
    void drain(LocalTime deadline);
    /// Only abandoned matches are left, and the loop's other work is to close sockets.
    void finish();

private:
    struct Watched {
        std::shared_ptr<HostedMatch> match;
        std::uint64_t call = 0;
        /// How long that call has been seen to last. Looks are counted, not time, so a pause of the whole process is
        /// not taken for a stuck step.
        Duration seen_for{};

        [[nodiscard]] bool is_stuck() const;
    };

    void start_thread(const std::shared_ptr<const void>& owner);
    void look_at(Watched& watched);
    [[nodiscard]] std::size_t stuck_count() const;

    EventLoop& loop_;
    Services& services_;
    std::vector<std::thread> threads_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Watched> watched_;
    std::size_t running_ = 0;
    LocalTime drain_deadline_ = never;
    LocalTime stop_at_ = never;
};

}  // namespace instep
