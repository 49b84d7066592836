#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "replay.hpp"

namespace instep {

/// A cursor over a replay or a report, of any game, that holds one block in memory. It starts at the first tick.
/// A file that was cut short simply ends at its last whole block, unless it is a report that stops before its desync.
/// For that, and anything else that is wrong with it, any call may throw an `Error` that names the file.
class ReplayReader {
public:
    explicit ReplayReader(const std::filesystem::path& path);
    ReplayReader(ReplayReader&& other) noexcept;
    ReplayReader& operator=(ReplayReader&& other) noexcept;
    ~ReplayReader();

    /// The file's path, for messages.
    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] const MatchHeader& header() const;
    /// Empty unless the file is a desync report.
    [[nodiscard]] const std::optional<ClientEvidence>& evidence() const;
    /// Empty unless the file was shrunk from a failure.
    [[nodiscard]] const std::optional<TestCase>& test_case() const;

    [[nodiscard]] Tick first_tick() const;
    /// The first call of this, `is_cut_short` or `seek` reads the head of every block.
    [[nodiscard]] Tick last_tick();
    /// Whether the recorder never finished the file.
    [[nodiscard]] bool is_cut_short();
    /// Set if the match ended because the game failed, just after `last_tick`.
    [[nodiscard]] const std::optional<GameFailure>& failure();

    /// Moves on one tick. False at the end.
    [[nodiscard]] bool next();
    /// Moves to the last keyframe that is not after `tick`, or else to the first.
    void seek(Tick tick);
    /// Where `seek` would go.
    [[nodiscard]] Tick keyframe_before(Tick tick);

    [[nodiscard]] Tick tick() const;
    /// The turn that led to `tick()`, after `next`. Valid until the cursor moves.
    [[nodiscard]] ByteView turn() const;
    /// The recorded hash of the state at `tick()`.
    [[nodiscard]] std::uint64_t hash() const;
    [[nodiscard]] bool has_keyframe() const;
    /// The recorded state at `tick()`, which needs `has_keyframe()`. Valid until the cursor moves.
    [[nodiscard]] ByteView keyframe() const;

private:
    class Cursor;
    std::unique_ptr<Cursor> cursor_;
};

/// Throws an `Error` that names what differs, unless `rules` can re-simulate the file.
void require_same_game(const Rules& rules, const ReplayReader& replay);

}  // namespace instep
