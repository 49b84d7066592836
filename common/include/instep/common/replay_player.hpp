#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <instep/common/recording.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/error.hpp>

namespace instep {

class ReplayReader;

/// Re-simulating a replay led to another state than the one that was recorded.
class ReplayMismatch : public Error {
public:
    ReplayMismatch(const std::string& file, Tick tick);
    [[nodiscard]] Tick tick() const { return tick_; }

private:
    Tick tick_;
};

/// A replay being re-simulated, for watching. Any call may throw `Error` for a damaged file. `step` and `seek` compare
/// every tick's hash, and throw `ReplayMismatch` at one that differs; the player then stands at that tick.
class ReplayPlayer {
public:
    /// At the file's first tick. `rules` must outlive the player. Throws `Error` for another game or version.
    ReplayPlayer(const Rules& rules, const std::filesystem::path& path);
    ReplayPlayer(ReplayPlayer&& other) noexcept;
    ReplayPlayer& operator=(ReplayPlayer&& other) noexcept;
    ~ReplayPlayer();

    [[nodiscard]] const MatchHeader& header() const;
    [[nodiscard]] Tick first_tick() const;
    [[nodiscard]] Tick last_tick() const { return last_tick_; }
    [[nodiscard]] Tick tick() const;

    /// For `GameRules<G>`, a `Simulation<G>`. Valid until the next `seek`.
    [[nodiscard]] const AnySimulation& simulation() const { return *simulation_; }
    /// Of the state that the recorder had at `tick()`.
    [[nodiscard]] std::uint64_t recorded_hash() const;
    /// Of the state in `simulation()`.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    [[nodiscard]] const std::optional<GameFailure>& failure();

    /// False at the end.
    bool step();
    /// Goes to `tick`, or as near as the file reaches, from the current state or a keyframe, whichever is closer.
    void seek(Tick tick);

private:
    void load_keyframe();
    bool take_step(bool is_shown);

    const Rules* rules_;
    std::unique_ptr<ReplayReader> reader_;
    Tick last_tick_;
    std::unique_ptr<AnySimulation> simulation_;
    Bytes snapshot_;
    std::uint64_t hash_ = 0;
};

/// The match in a saved file or any replay, at `tick` or else at its last. Throws as `ReplayPlayer` does, and for a
/// tick that the file does not have.
[[nodiscard]] SavedMatch load_match(const Rules& rules, const std::filesystem::path& path,
                                    std::optional<Tick> tick = {});

/// Writes a file that only its owner can read, and waits for the disk. A file of that name is replaced whole or not at
/// all. Throws `Error`.
void store_match(const SavedMatch& match, const std::filesystem::path& path);

}  // namespace instep
