#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <instep/sim/detail/grid.hpp>

namespace instep::detail {

/// The bounds of one group on one tick. It gives each class of size a grid of its own, so that a few large objects
/// cannot make the cells of many small ones large.
class BroadPhase {
public:
    /// `bounds_at(place)` gives the bounds of each of `count` objects.
    template <class BoundsAt>
    void fill(std::size_t count, BoundsAt bounds_at) {
        boxes_.resize(count);
        Range widths;
        Range heights;
        for (std::size_t place = 0; place < count; ++place) {
            const Bounds box = bounds_at(place);
            boxes_[place] = box;
            widths = widths.with(box.width());
            heights = heights.with(box.height());
        }
        make_grids(widths, heights);
    }

    /// Replaces `pairs` with the places of every box here and box in `other` that meet, once each, in ascending order.
    /// If `other` is this one, `first < second` in each pair. So the result does not depend on any grid.
    void find_pairs(BroadPhase& other, std::vector<Pair>& pairs);

private:
    struct Range {
        std::int32_t least = (std::numeric_limits<std::int32_t>::max)();
        std::int32_t most = 0;

        [[nodiscard]] Range with(std::int32_t size) const { return {(std::min)(least, size), (std::max)(most, size)}; }
    };

    void make_grids(Range widths, Range heights);
    void sort_by_size(std::int32_t most_width, std::int32_t most_height);
    void add_grid(std::uint32_t first, std::uint32_t count, std::int32_t width, std::int32_t height);
    [[nodiscard]] std::uint32_t place_of(std::uint32_t box) const { return places_.empty() ? box : places_[box]; }

    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> places_;  ///< Where each box was before `sort_by_size`; empty if that was not needed.
    std::vector<Grid> grids_;            ///< Those past `grid_count_` are kept for their memory.
    std::size_t grid_count_ = 0;
    std::vector<Bounds> unsorted_boxes_;
    std::vector<std::uint16_t> class_of_box_;
    std::vector<Pair> spare_pairs_;
};

}  // namespace instep::detail
