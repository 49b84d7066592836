#pragma once

#include <atomic>
#include <fstream>
#include <functional>
#include <memory>
#include <optional>

#include <instep/server/server.hpp>

#include "disk_allowance.hpp"
#include "fault_log.hpp"
#include "operations/metrics.hpp"
#include "replay/replay_recorder.hpp"
#include "workers.hpp"

namespace instep {

/// Writes replays and reports on a thread of its own, within the disk limit. Any thread may call it. A failure costs
/// the file alone.
class Storage {
public:
    class Replay;

    /// Throws `Error` if no replay could be written. The arguments must outlive it.
    Storage(const StorageOptions& options, Metrics& metrics, Log& log, FaultLog& faults);

    [[nodiscard]] bool records() const { return !options_.replays.empty(); }

    /// `origin` is the client's address. `on_saved` gets the report's path, or an empty one. It is called once, on any
    /// thread.
    void save(std::shared_ptr<const DesyncReport> report, const std::string& origin,
              std::function<void(const std::filesystem::path&)> on_saved);

    /// Runs a job on the disk's thread, after all that is waiting.
    void run(Job job) { disk_.run(std::move(job)); }

    /// Where a match's replay will be, before there is one.
    [[nodiscard]] ReplayMark plan_replay(const std::string& match, const std::string& id) const;

    /// Waits until everything so far is written.
    void finish() { thread_.finish(); }

private:
    /// On the disk's thread.
    [[nodiscard]] std::filesystem::path write_report(const DesyncReport& report, const std::string& origin);
    void report_loss(const std::string& match, const std::string& reason);

    const StorageOptions& options_;
    Metrics& metrics_;
    Log& log_;
    FaultLog& faults_;
    std::atomic<int> waiting_reports_ = 0;
    // These two belong to the disk's thread.
    DiskAllowance allowance_;
    /// Holds a descriptor, and is closed while a report is written, so that there is one even when all others are
    /// taken.
    std::ifstream spare_;
    Workers thread_{1};
    Workers::Queue disk_{thread_};
};

/// The recording of one match. At the disk limit it ends early, as a whole file.
class Storage::Replay {
public:
    /// With a mark, it goes on in that file if it can. `snapshot` is the state at `tick`.
    Replay(Storage& storage, const MatchHeader& header, Tick tick, ByteView snapshot,
           const std::optional<ReplayMark>& mark);

    void add(ByteView turn, std::uint64_t hash, ByteView snapshot);
    /// Destroying it finishes it too, but without the last state.
    void finish(ByteView snapshot, const std::optional<GameFailure>& failure);
    /// These two are as in `ReplayRecorder`. `sync` gives null once recording has stopped.
    [[nodiscard]] std::shared_ptr<const std::optional<ReplayMark>> sync();
    void suspend();

private:
    struct File {
        std::string match;
        std::filesystem::path path;
        std::uint64_t counted_bytes = 0;
        std::atomic<bool> must_stop = false;
    };

    /// On the disk's thread, after each write.
    static void account_for(File& file, Storage& storage);

    std::shared_ptr<File> file_ = std::make_shared<File>();
    std::optional<ReplayRecorder> recorder_;
};

}  // namespace instep
