#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <instep/common/time.hpp>

namespace instep {

/// How much of a snapshot may be unacknowledged. Turns queue behind it, so it is what the link has been seen to carry
/// in a tenth of a second.
class SnapshotWindow {
public:
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// `acknowledged` is the link's total.
    void observe(std::uint64_t acknowledged, ServerTime now) {
        if (now - since_ < period) return;
        const std::uint64_t carried = acknowledged - std::exchange(acknowledged_, acknowledged);
        const auto elapsed = static_cast<std::uint64_t>((now - std::exchange(since_, now)).count());
        bytes_ = static_cast<std::size_t>(std::clamp<std::uint64_t>(carried * period.count() / elapsed, bytes_, most));
    }

private:
    static constexpr Duration period = std::chrono::milliseconds{100};
    /// Enough for 20 Mbit/s at a round trip of 100 ms.
    static constexpr std::size_t least = std::size_t{256} << 10U;
    /// Writing more at once would hold up the tick.
    static constexpr std::size_t most = std::size_t{1} << 20U;

    std::size_t bytes_ = least;
    std::uint64_t acknowledged_ = 0;
    ServerTime since_;
};

}  // namespace instep
