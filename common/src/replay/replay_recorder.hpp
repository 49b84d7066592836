#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "os/new_file.hpp"
#include "replay.hpp"

namespace instep {

/// Records a live match. The calling thread only copies bytes; jobs compress and write them, in order however they are
/// run. A crash loses at most the last second. No call throws or waits for the disk.
class ReplayRecorder {
public:
    struct Options {
        /// Runs a job some time, on any thread. Jobs may outlive the recorder.
        std::function<void(std::function<void()>)> run;
        /// Makes the file, within the first job. `in_folder` gives the usual one.
        std::function<NewFile()> create;
        /// Called once, within a job: with an empty `error` when the file is whole, or as soon as recording fails.
        /// `path` is empty if no file was made.
        std::function<void(const std::filesystem::path& path, const std::string& error)> on_done;
        Tick keyframe_interval = default_keyframe_interval;
    };

    /// Makes `folder/<UTC time>-<match>.replay`.
    [[nodiscard]] static std::function<NewFile()> in_folder(std::filesystem::path folder, std::string match);

    /// `snapshot` is the state at tick 0.
    ReplayRecorder(Options options, const MatchHeader& header, ByteView snapshot);
    ReplayRecorder(const ReplayRecorder&) = delete;
    ReplayRecorder& operator=(const ReplayRecorder&) = delete;
    /// Finishes, if that has not been done.
    ~ReplayRecorder();

    /// The next tick's turn, and the state that it led to. If `snapshot` is empty, a keyframe waits for the next.
    void add(ByteView turn, std::uint64_t hash, ByteView snapshot);

    /// `snapshot` is the last state, if there is one to give. Nothing may be added afterwards.
    void finish(ByteView snapshot = {}, std::optional<GameFailure> failure = {});

private:
    class Queue;

    void hand_over(ByteView keyframe, std::optional<GameFailure> failure = {});

    std::function<void(std::function<void()>)> run_;
    std::shared_ptr<Queue> queue_;
    Tick keyframe_interval_;
    Tick turns_per_block_;
    Tick tick_ = 0;
    Tick waiting_turns_ = 0;
    /// Each a hash, a varint size and a turn.
    Bytes turns_;
    bool is_keyframe_due_ = false;
    bool finished_ = false;
};

}  // namespace instep
