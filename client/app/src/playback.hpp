#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/replay_player.hpp>
#include <instep/sim/fixed_step.hpp>

namespace instep {

/// A replay with the controls of a video player. It reads no clock and draws nothing.
class Playback {
public:
    /// In quarters of real time.
    static constexpr std::array speeds{1, 2, 4, 8, 16, 32, 64};

    /// `rules` must outlive it. This and any other call throws `Error` for a file that it cannot play.
    Playback(const Rules& rules, const std::filesystem::path& path);

    /// Plays on for a frame of this length, unless paused. Pauses at the end.
    void advance(Duration frame);
    /// Goes as near to `tick` as the replay reaches.
    void seek(Tick tick);
    /// Pauses, and moves by a few ticks either way.
    void step(Tick ticks);
    /// At the end, it starts again.
    void toggle_pause();
    /// Moves through `speeds`, stopping at either end.
    void change_speed(int steps);

    [[nodiscard]] const ReplayPlayer& player() const { return player_; }
    /// The tick at which this build last left the recording. Playing pauses there.
    [[nodiscard]] const std::optional<ReplayMismatch>& mismatch() const { return mismatch_; }
    /// Why the picture is not that of the match, or why the match stops here. Empty if all is well.
    [[nodiscard]] std::string warning();
    [[nodiscard]] bool is_paused() const { return is_paused_; }
    [[nodiscard]] double speed() const { return speeds.at(speed_) / double{real_time}; }

    /// Draw `blend` of the way from `previous` to the player's simulation.
    [[nodiscard]] const AnySimulation& previous() const { return *previous_; }
    [[nodiscard]] Fixed blend() const { return is_paused_ ? 1_fx : clock_.blend(); }
    /// Encoded, of the ticks that the last `advance` played.
    [[nodiscard]] const std::vector<Bytes>& effects() const { return effects_; }

private:
    static constexpr int real_time = 4;

    /// False if the move ended at a mismatch.
    bool try_to(const std::function<void()>& move);

    ReplayPlayer player_;
    std::optional<ReplayMismatch> mismatch_;
    std::unique_ptr<AnySimulation> previous_;
    FixedStep clock_;
    std::vector<Bytes> effects_;
    std::size_t speed_ = 2;
    bool is_paused_ = false;
};

}  // namespace instep
