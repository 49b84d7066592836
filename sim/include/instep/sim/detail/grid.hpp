#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <cereal/cereal.hpp>

#include <instep/sim/collider.hpp>

namespace instep {

/// The most pairs of nearby objects that one collision rule may find on one tick. 5,800 objects on one spot reach it.
inline constexpr std::size_t max_nearby_pairs = std::size_t{1} << 24U;

}  // namespace instep

namespace instep::detail {

/// Two objects, by their places in their groups.
struct Pair {
    std::uint32_t first = 0;
    std::uint32_t second = 0;

    [[nodiscard]] constexpr std::uint64_t key() const { return std::uint64_t{first} << 32U | second; }
    [[nodiscard]] static constexpr Pair from_key(std::uint64_t key) {
        return {static_cast<std::uint32_t>(key >> 32U), static_cast<std::uint32_t>(key)};
    }

    friend constexpr bool operator==(Pair a, Pair b) { return a.key() == b.key(); }
    friend constexpr bool operator<(Pair a, Pair b) { return a.key() < b.key(); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(first), CEREAL_NVP(second));
    }
};

/// A box that surely holds a collider. Its units are coarser than Fixed and its origin is moved, so that every edge
/// is in (0, 2^31) wherever the collider is.
struct Bounds {
    std::int32_t left = 0;
    std::int32_t top = 0;
    std::int32_t right = 0;
    std::int32_t bottom = 0;

    template <Outline outline>
    static constexpr Bounds of(Vec2 position, Vec2 scale) {
        constexpr std::int32_t margin = 32;  // 1/512 of a pixel, for the rounding here and in `first_overlap`.
        const auto centre = [](std::int32_t raw) { return (raw >> 2) + (1 << 30); };
        const auto reach = [](std::int32_t raw) { return ((raw ^ (raw >> 31)) >> 3) + margin; };
        const std::int32_t x = centre(position.x.raw());
        const std::int32_t y = centre(position.y.raw());
        const std::int32_t reach_x = reach(scale.x.raw());
        const std::int32_t reach_y = outline == Outline::box ? reach(scale.y.raw()) : reach_x;
        return {x - reach_x, y - reach_y, x + reach_x, y + reach_y};
    }

    [[nodiscard]] constexpr Bounds joined_with(const Bounds& other) const {
        return {(std::min)(left, other.left), (std::min)(top, other.top), (std::max)(right, other.right),
                (std::max)(bottom, other.bottom)};
    }

    [[nodiscard]] constexpr std::int32_t width() const { return right - left; }
    [[nodiscard]] constexpr std::int32_t height() const { return bottom - top; }

    /// Without a branch: a sign bit survives if there is a gap on any side.
    [[nodiscard]] constexpr bool meets(const Bounds& other) const {
        return ((right - other.left) | (other.right - left) | (bottom - other.top) | (other.bottom - top)) >= 0;
    }
};

/// Boxes of about one size, sorted by the cell that holds their top left corner. A cell is as wide as the
/// largest box and twice as high, so that a box of that size or less finds all its neighbours in two rows.
///
/// The plane has no edge: its rows are wound round a table of one or two cells a box, each row starting the golden
/// ratio of the way round from the last. So time and memory depend on the boxes and not on where they are, and cells
/// that are neighbours in a row stay neighbours in memory.
class Grid {
public:
    /// Takes `boxes[first]` onwards, `count` of them, none larger than `width` by `height`. They are sorted only when
    /// a search needs it, and must stay as they are until the next `reset`.
    void reset(std::span<const Bounds> boxes, std::uint32_t first, std::uint32_t count, std::int32_t width,
               std::int32_t height);

    /// Appends the places of every two of its boxes that meet. Pairs come in no order, either way round, and may
    /// repeat.
    void find_pairs(std::vector<Pair>& pairs);

    /// Likewise for one of its boxes, which comes first in the pair, and one of `other`'s.
    void find_pairs(Grid& other, std::vector<Pair>& pairs);

private:
    class Search;

    /// Maps the plane to the table of cells.
    struct Layout {
        std::uint32_t size = 0;
        std::uint32_t row_stride = 0;
        std::uint32_t columns_per_unit = 0;  ///< Times 2^32.
        std::uint32_t rows_per_unit = 0;

        [[nodiscard]] std::uint32_t column(std::int64_t x) const { return scale(x, columns_per_unit); }
        [[nodiscard]] std::uint32_t row(std::int64_t y) const { return scale(y, rows_per_unit); }
        [[nodiscard]] std::uint32_t wrap(std::uint32_t cell) const { return cell & (size - 1); }
        [[nodiscard]] std::uint32_t cell(std::uint32_t at_column, std::uint32_t at_row) const {
            return wrap(at_row * row_stride + at_column);
        }

        static std::uint32_t scale(std::int64_t value, std::uint64_t factor) {
            return static_cast<std::uint32_t>(static_cast<std::uint32_t>(value) * factor >> 32U);
        }
    };

    struct Entry {
        std::uint32_t box = 0;
        std::uint32_t cell = 0;
    };

    /// So few boxes that looking at all of them is quicker than finding their cells.
    [[nodiscard]] bool is_tiny() const;
    [[nodiscard]] std::uint64_t cost_of_search_by(const Grid& seeker) const;
    void sort();
    void search_by(const Grid& seeker, std::vector<Pair>& pairs);

    std::span<const Bounds> boxes_;
    std::uint32_t first_ = 0;
    std::int32_t width_ = 0;
    std::int32_t height_ = 0;
    bool is_sorted_ = false;
    Layout layout_;
    std::vector<std::uint32_t> cells_;   ///< Of each box.
    std::vector<std::uint32_t> starts_;  ///< Of each cell in `entries_`, and then the end.
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> tags_;  ///< Of each entry.
};

}  // namespace instep::detail
