#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "replay.hpp"

namespace instep {

/// Turns a match into the bytes of a replay, without I/O. It compresses, so a server uses it through `ReplayRecorder`.
class ReplayWriter {
public:
    /// `snapshot` is the state at `first_tick`. With `evidence`, the file is a desync report.
    ReplayWriter(const MatchHeader& header, Tick first_tick, ByteView snapshot,
                 const ClientEvidence* evidence = nullptr, const TestCase* test_case = nullptr);
    /// Goes on with a file that has been written up to `tick`, whose state is `snapshot`.
    ReplayWriter(int tick_rate, Tick tick, ByteView snapshot);
    ~ReplayWriter();

    [[nodiscard]] Tick tick() const;

    /// The next tick's turn, and the hash of the state that it led to.
    void add_turn(ByteView turn, std::uint64_t hash);
    /// The state at `tick()`. Does nothing if the file has that already.
    void add_keyframe(ByteView snapshot);
    /// Puts the turns so far in a block, without waiting for more.
    void close_block();
    /// Marks the file as whole, and notes `failure` if that is how the match ended. Nothing may be added afterwards.
    void finish(const std::optional<GameFailure>& failure = {});

    /// The whole blocks made since the last call, to be appended to the file. Turns form a block once they span a
    /// little less than a second, or a keyframe or the end follows them.
    [[nodiscard]] Bytes take();

private:
    class Blocks;
    std::unique_ptr<Blocks> blocks_;
};

/// A tenth of a second is left for writing the block, so that a crash loses a second at most.
[[nodiscard]] constexpr Tick turns_per_block(int tick_rate) {
    return tick_rate - tick_rate / 10;
}

/// Each gives the whole file.
[[nodiscard]] Bytes encode_saved_match(const SavedMatch& match);
[[nodiscard]] Bytes encode_report(const DesyncReport& report);

/// Writes `folder/<UTC time>-<match>-desync-<tick>.replay`, never over another file, and returns that path.
/// Throws `Error` if it cannot, and then leaves no file.
std::filesystem::path save_report(const std::filesystem::path& folder, const DesyncReport& report);

}  // namespace instep
