#include <instep/sim/detail/broad_phase.hpp>

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace instep::detail {
namespace {

/// Within a class, widths differ by at most this factor, and so do heights.
constexpr std::int32_t class_ratio = 4;
constexpr std::size_t classes_per_axis = 16;

/// How many times the ratio fits between `size` and the largest size.
std::size_t class_on_axis(std::int32_t size, std::int32_t most) {
    std::size_t steps = 0;
    for (std::int32_t limit = most / class_ratio; size < limit; limit /= class_ratio) ++steps;
    return steps;
}

/// Stable radix passes over one half of each pair.
void sort_by(std::uint32_t Pair::* half, std::size_t limit, std::vector<Pair>& pairs, std::vector<Pair>& spare) {
    constexpr unsigned digit_bits = 9;
    for (unsigned shift = 0; (std::uint64_t{limit - 1} >> shift) != 0; shift += digit_bits) {
        std::array<std::uint32_t, 1U << digit_bits> starts{};
        const auto digit = [&](const Pair& pair) { return (pair.*half >> shift) % starts.size(); };
        for (const Pair& pair : pairs) ++starts[digit(pair)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        spare.resize(pairs.size());
        for (const Pair& pair : pairs) spare[starts[digit(pair)]++] = pair;
        pairs.swap(spare);
    }
}

/// Puts each pair at its rank. That is quadratic, but it has no branch and compilers vectorise it.
constexpr std::size_t most_to_rank = 64;
constexpr unsigned rank_key_bits = 15;  ///< For each half of a pair.
void sort_by_rank(std::vector<Pair>& pairs) {
    constexpr std::size_t lanes = 8;
    const std::size_t count = pairs.size();
    const std::size_t padded = (count + lanes - 1) / lanes * lanes;
    std::array<std::int32_t, most_to_rank> keys{};
    std::array<std::int32_t, most_to_rank> ranks{};
    std::ranges::transform(pairs, keys.begin(), [](Pair pair) { return pair.first << rank_key_bits | pair.second; });
    for (std::size_t block = 0; block < padded; block += lanes) {
        for (std::size_t other = 0; other < count; ++other) {
            for (std::size_t lane = block; lane < block + lanes; ++lane) ranks[lane] += int{keys[other] < keys[lane]};
        }
    }
    std::uint64_t taken = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const int rank = ranks[index] + std::countr_one(taken >> ranks[index]);  // Past any equal pairs.
        const auto key = static_cast<std::uint32_t>(keys[index]);
        pairs[rank] = {key >> rank_key_bits, key % (1U << rank_key_bits)};
        taken |= std::uint64_t{1} << rank;
    }
}

}  // namespace

void BroadPhase::make_grids(Range widths, Range heights) {
    grid_count_ = 0;
    places_.clear();
    if (boxes_.empty()) return;
    if (class_on_axis(widths.least, widths.most) == 0 && class_on_axis(heights.least, heights.most) == 0)
        add_grid(0, static_cast<std::uint32_t>(boxes_.size()), widths.most, heights.most);
    else
        sort_by_size(widths.most, heights.most);
}

void BroadPhase::sort_by_size(std::int32_t most_width, std::int32_t most_height) {
    struct Class {
        std::uint32_t next = 0;  ///< First its count, then where its next box goes.
        std::int32_t width = 0;
        std::int32_t height = 0;
    };
    std::array<Class, classes_per_axis * classes_per_axis> classes{};
    const auto count = static_cast<std::uint32_t>(boxes_.size());
    class_of_box_.resize(count);
    for (std::uint32_t place = 0; place < count; ++place) {
        const Bounds& box = boxes_[place];
        const std::size_t index =
            class_on_axis(box.width(), most_width) * classes_per_axis + class_on_axis(box.height(), most_height);
        class_of_box_[place] = static_cast<std::uint16_t>(index);
        Class& its = classes[index];
        ++its.next;
        if (box.width() > its.width) its.width = box.width();
        if (box.height() > its.height) its.height = box.height();
    }

    boxes_.swap(unsorted_boxes_);
    boxes_.resize(count);
    places_.resize(count);
    std::uint32_t first = 0;
    for (Class& one : classes) {
        if (one.next == 0) continue;
        add_grid(first, one.next, one.width, one.height);
        first += std::exchange(one.next, first);
    }
    for (std::uint32_t place = 0; place < count; ++place) {
        const std::uint32_t sorted = classes[class_of_box_[place]].next++;
        boxes_[sorted] = unsorted_boxes_[place];
        places_[sorted] = place;
    }
}

void BroadPhase::add_grid(std::uint32_t first, std::uint32_t count, std::int32_t width, std::int32_t height) {
    if (grid_count_ == grids_.size()) grids_.emplace_back();
    grids_[grid_count_++].reset(boxes_, first, count, width, height);
}

void BroadPhase::find_pairs(BroadPhase& other, std::vector<Pair>& pairs) {
    const bool is_one_group = &other == this;
    pairs.clear();
    for (std::size_t ours = 0; ours < grid_count_; ++ours) {
        if (is_one_group) grids_[ours].find_pairs(pairs);
        for (std::size_t theirs = is_one_group ? ours + 1 : 0; theirs < other.grid_count_; ++theirs) {
            grids_[ours].find_pairs(other.grids_[theirs], pairs);
        }
    }

    if (pairs.empty()) return;

    for (Pair& pair : pairs) {
        const std::uint32_t first = place_of(pair.first);
        const std::uint32_t second = other.place_of(pair.second);
        pair = is_one_group ? Pair{std::min(first, second), std::max(first, second)} : Pair{first, second};
    }

    if (pairs.size() <= most_to_rank && std::max(boxes_.size(), other.boxes_.size()) >> rank_key_bits == 0) {
        sort_by_rank(pairs);
    } else {
        sort_by(&Pair::second, other.boxes_.size(), pairs, spare_pairs_);
        sort_by(&Pair::first, boxes_.size(), pairs, spare_pairs_);
    }
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
}

}  // namespace instep::detail
