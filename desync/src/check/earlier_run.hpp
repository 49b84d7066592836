#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "inputs.hpp"

namespace instep::detail {

/// Long enough for `time()` to give another value.
inline constexpr std::chrono::milliseconds clock_gap{1020};

/// The match as it went some time before the trials, which all read any clock at nearly the same moment.
class EarlierRun {
public:
    /// `rules` and `inputs` must outlive it.
    EarlierRun(const Rules& rules, const MatchInputs& inputs, const Progress& progress);

    /// Given a later run's state after this many turns.
    [[nodiscard]] std::optional<Divergence> compare(std::size_t turns, Tick tick, const Bytes& later) const;

private:
    const Rules& rules_;
    const MatchInputs& inputs_;
    std::vector<std::uint64_t> hashes_;
    /// The first few.
    std::vector<Bytes> states_;
};

}  // namespace instep::detail
