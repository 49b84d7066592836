#pragma once

#include <algorithm>
#include <cstdint>

#include <instep/common/detail/time.hpp>

namespace instep {

/// Works out what to subtract from Agones' `rooms` counter, to which each allocation adds one. A room is free again
/// when its match ends, or when nobody came to start one.
class RoomCount {
public:
    /// An allocated room waits for its first player for at least this long, and at most twice as long.
    static constexpr Duration patience = std::chrono::minutes{1};

    void match_started() {
        ++running_;
        unclaimed_ = std::max<std::int64_t>(unclaimed_ - 1, 0);
    }

    void match_ended() {
        --running_;
        ++owed_;
    }

    /// How many rooms to give back, given the counter's value. It never takes the counter below the running matches.
    [[nodiscard]] std::int64_t due(std::int64_t count, LocalTime now) {
        const std::int64_t spare = std::max<std::int64_t>(count - running_, 0);
        owed_ = (std::min)(owed_, spare);
        if (now >= next_audit_) {
            owed_ = (std::min)(owed_ + unclaimed_, spare);
            unclaimed_ = spare - owed_;
            next_audit_ = now + patience;
        }
        return owed_;
    }

    void given_back(std::int64_t rooms) { owed_ -= rooms; }

    [[nodiscard]] bool is_idle() const { return running_ == 0; }

private:
    std::int64_t running_ = 0;
    std::int64_t owed_ = 0;
    /// Rooms that were waiting at the last audit, less the matches started since.
    std::int64_t unclaimed_ = 0;
    LocalTime next_audit_ = (LocalTime::min)();
};

}  // namespace instep
