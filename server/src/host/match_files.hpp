#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "os/crash_note.hpp"
#include "recovery/journal.hpp"
#include "services.hpp"

namespace instep {

/// One match's files in the state folder. They are written on the disk's thread, and removed once the match is over
/// and its end has been reported. Unless a call says otherwise, any thread may make it, and it does not block.
class MatchFiles final : public JournalStore, public std::enable_shared_from_this<MatchFiles> {
public:
    struct Handlers {
        /// Called by `write`, as `ReplayRecorder::sync`. It may give null.
        std::function<std::shared_ptr<const std::optional<ReplayMark>>()> mark_replay;
        /// On the disk's thread, once: the first checkpoint would now outlive a crash, or could not be written.
        std::function<void()> on_begun;
    };

    /// `services` must have a state folder.
    MatchFiles(Services& services, std::string id) : services_{services}, id_{std::move(id)} {}

    /// Reads what an earlier run left, and waits for the disk. Empty if nothing can be resumed, and the files are then
    /// removed. Throws if they cannot be read.
    [[nodiscard]] std::optional<RecoveredMatch> recover();

    /// Before the first `write`. A crash under `note` is then marked in these files.
    void attach(CrashNote& note, Handlers handlers);

    void add_record(std::uint64_t offset, ByteView framed) override { ring_->add(offset, framed); }
    void commit() override { services_.ring_flusher->flush(ring_); }
    void write(Checkpoint checkpoint) override;
    [[nodiscard]] bool is_writing() const override { return is_writing_; }

    /// A line for the folder's results. If it cannot be written, the files stay, and the next run tries again.
    void add_result(std::string json);
    /// Everyone who must hear of the end has.
    void mark_reported();
    /// The match no longer uses the ring.
    void mark_over();

private:
    [[nodiscard]] std::filesystem::path path_of(std::size_t file) const;
    /// Runs `work` on the disk's thread, and logs what it throws.
    void on_disk(const char* failure, std::function<void()> work);

    // These are for the disk's thread.
    void append(const Checkpoint& checkpoint);
    void remove_if_done();

    Services& services_;
    const std::string id_;
    const std::shared_ptr<RingFile> ring_ = std::make_shared<RingFile>();
    Handlers handlers_;

    std::atomic<bool> is_writing_ = false;

    // The rest belongs to the disk's thread.
    CheckpointPlace place_;
    bool has_lost_result_ = false;
    bool is_reported_ = false;
    bool is_over_ = false;
};

}  // namespace instep
