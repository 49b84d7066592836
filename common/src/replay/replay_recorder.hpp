#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "os/new_file.hpp"
#include "replay.hpp"

namespace instep {

/// How far a replay's file had been written. Recording can go on from there after a crash.
struct ReplayMark {
    /// UTF-8.
    std::string path;
    std::uint64_t size = 0;
    /// Of the last few bytes before `size`, which tell whether they survived.
    std::uint64_t tail_hash = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(path), CEREAL_NVP(size), CEREAL_NVP(tail_hash));
    }
};

/// The marked file, cut back to its mark and open for more. Empty if it no longer reaches that far.
[[nodiscard]] std::optional<NewFile> reopen_replay(const ReplayMark& mark);

/// Records a live match. The calling thread only copies bytes; jobs compress and write them, in order however they are
/// run. A crash loses at most the last second. No call throws or waits for the disk.
class ReplayRecorder {
public:
    struct Options {
        /// Runs a job some time, on any thread. Jobs may outlive the recorder.
        std::function<void(std::function<void()>)> run;
        /// Makes the file, within the first job. `in_folder` gives the usual one. A file that is not empty must have
        /// been written up to `first_tick`.
        std::function<NewFile()> create;
        /// Called once, within a job: with an empty `error` when the file is whole, or as soon as recording fails.
        /// `path` is empty if no file was made.
        std::function<void(const std::filesystem::path& path, const std::string& error)> on_done;
        Tick keyframe_interval = default_keyframe_interval;
        Tick first_tick = 0;
    };

    /// Makes `folder/<UTC time>-<match>.replay`.
    [[nodiscard]] static std::function<NewFile()> in_folder(std::filesystem::path folder, std::string match);

    /// `snapshot` is the state at the first tick.
    ReplayRecorder(Options options, const MatchHeader& header, ByteView snapshot);
    ReplayRecorder(const ReplayRecorder&) = delete;
    ReplayRecorder& operator=(const ReplayRecorder&) = delete;
    /// Finishes, if that has not been done.
    ~ReplayRecorder();

    /// The next tick's turn, and the state that it led to. If `snapshot` is empty, a keyframe waits for the next.
    void add(ByteView turn, std::uint64_t hash, ByteView snapshot);

    /// Has all that was added written through to the disk. The result is set once the jobs started so far have run,
    /// unless recording has failed.
    [[nodiscard]] std::shared_ptr<const std::optional<ReplayMark>> sync();
    /// Leaves the file unfinished, for a later recorder to go on with. Nothing may be added afterwards.
    void suspend() { finished_ = true; }

    /// `snapshot` is the last state, if there is one to give. Nothing may be added afterwards.
    void finish(ByteView snapshot = {}, std::optional<GameFailure> failure = {});

private:
    class Queue;
    struct Batch;

    void hand_over(Batch batch, ByteView keyframe = {});

    std::function<void(std::function<void()>)> run_;
    std::shared_ptr<Queue> queue_;
    Tick keyframe_interval_;
    Tick turns_per_block_;
    Tick tick_;
    Tick waiting_turns_ = 0;
    /// Each a hash, a varint size and a turn.
    Bytes turns_;
    bool is_keyframe_due_ = false;
    bool finished_ = false;
};

}  // namespace instep
