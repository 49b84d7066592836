#include "load_plan.hpp"

#include <algorithm>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// From this age a match's demand says something about others, and from the next it is taken as it is.
constexpr Duration telling_age = 3s;
constexpr Duration settled_age = 10s;
/// One costly match says little about the next, so no guess is more than this part of the capacity.
constexpr double largest_guess = 1.0 / 24;

/// Parts of the capacity: what the matches at full rate may take, and what all may take. Queues grow long above these.
constexpr double full_rate_part = 0.75;
constexpr double usable_part = 0.9;

}  // namespace

double expected_load(std::span<const MatchLoad> matches, double capacity) {
    std::vector<double> known;
    for (const MatchLoad& match : matches) {
        if (match.age >= telling_age) known.push_back(match.demand);
    }
    std::ranges::sort(known);
    const double guess = known.empty() ? 0 : std::min(known[known.size() / 2], largest_guess * capacity);

    double load = 0;
    for (const MatchLoad& match : matches) load += std::max(match.demand, match.age < settled_age ? guess : 0);
    return load;
}

std::vector<double> plan_shares(std::span<const MatchLoad> matches, double capacity) {
    std::vector<double> shares(matches.size(), 1);
    double total = 0;
    double at_full_rate = 0;
    std::vector<std::size_t> slowed;
    for (std::size_t index = 0; index < matches.size(); ++index) {
        const double demand = matches[index].demand;
        total += demand;
        if (at_full_rate + demand <= full_rate_part * capacity) {
            at_full_rate += demand;
        } else {
            slowed.push_back(index);
        }
    }
    if (total <= capacity) return shares;
    for (const std::size_t index : slowed) {
        shares[index] = std::min((usable_part * capacity - at_full_rate) / static_cast<double>(slowed.size()), 1.0);
    }
    return shares;
}

}  // namespace instep
