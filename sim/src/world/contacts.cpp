#include <instep/sim/detail/contacts.hpp>

namespace instep::detail {
namespace {

std::uint32_t count_below(Places gaps, std::uint32_t place) {
    // Counting is quicker than searching for the few gaps of a usual tick, because it does not branch.
    constexpr std::size_t few = 16;
    const auto is_below = [&](std::uint32_t gap) { return gap < place; };
    const auto count = gaps.size() <= few ? std::ranges::count_if(gaps, is_below)
                                          : std::ranges::partition_point(gaps, is_below) - gaps.begin();
    return static_cast<std::uint32_t>(count);
}

}  // namespace

void close_gaps(std::vector<Pair>& pairs, Places first_gaps, Places second_gaps) {
    for (Pair& pair : pairs) {
        pair.first -= count_below(first_gaps, pair.first);
        pair.second -= count_below(second_gaps, pair.second);
    }
}

void validate_pairs(const std::vector<Pair>& pairs, std::size_t first_count, std::size_t second_count, bool one_group) {
    for (const Pair pair : pairs) {
        if (pair.first >= first_count || pair.second >= second_count) {
            throw DecodeError{"a contact refers to an object that does not exist"};
        }
    }
    const auto is_reversed = [&](Pair pair) { return one_group && pair.first >= pair.second; };
    const auto is_out_of_order = [](Pair earlier, Pair later) { return !(earlier < later); };
    if (std::ranges::any_of(pairs, is_reversed) || std::ranges::adjacent_find(pairs, is_out_of_order) != pairs.end()) {
        throw DecodeError{"a contact is repeated or out of order"};
    }
}

}  // namespace instep::detail
