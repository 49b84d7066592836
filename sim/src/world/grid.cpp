#include <instep/sim/detail/grid.hpp>

#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include <instep/sim/error.hpp>

#include "state/tags.hpp"

namespace instep::detail {
namespace {

/// A box, and those of a block of entries that passed the test of tags.
struct Lead {
    std::uint32_t seeker;
    std::uint32_t first_entry;
    std::uint32_t passed;  ///< One bit an entry.
};

using Leads = std::array<Lead, 256>;

}  // namespace

/// Tests boxes against runs of a grid's entries.
///
/// Most runs hold zero to five entries, at random. A loop over each would mispredict its exit more often than not,
/// which costs more than all the tests. So a run tests a whole block of tags and always writes a lead, which it keeps
/// only if something passed. Leads are followed up in batches.
class Grid::Search {
public:
    Search(const Grid& grid, const Grid& seekers, Leads& leads, std::vector<Pair>& pairs)
        : grid_{grid},
          seekers_{seekers},
          pairs_{pairs},
          leads_{leads},
          tags_{grid.tags_.data()},
          starts_{grid.starts_.data()},
          cell_count_{grid.layout_.size},
          always_pass_{Tagger{grid.width_, grid.height_}.suits(seekers.width_, seekers.height_) ? 0U : ~0U} {}

    void test(std::uint32_t seeker, Tag tag, std::uint32_t begin, std::uint32_t end) {
        for (; end - begin > tags_per_block; begin += tags_per_block) test_block(seeker, tag, begin, tags_per_block);
        test_block(seeker, tag, begin, end - begin);
    }

    /// From entry `begin` up to the start of `end_cell`, which may lie past the end of the table.
    void test_up_to_cell(std::uint32_t seeker, Tag tag, std::uint32_t begin, std::uint32_t end_cell) {
        if (end_cell > cell_count_) [[unlikely]] {
            test(seeker, tag, 0, starts_[end_cell - cell_count_]);
            end_cell = cell_count_;
        }
        test(seeker, tag, begin, starts_[end_cell]);
    }

    void flush() { follow(std::span{leads_}.first(std::exchange(count_, 0)), grid_, seekers_, pairs_); }

private:
    void test_block(std::uint32_t seeker, Tag tag, std::uint32_t begin, std::uint32_t length) {
        static constexpr std::array<std::uint8_t, tags_per_block + 1> low_bits{0, 1, 3, 7, 15, 31, 63, 127, 255};
        const std::uint32_t passed = (may_meet(tag, tags_ + begin) | always_pass_) & low_bits[length];
        leads_[count_] = {seeker, begin, passed};
        count_ += static_cast<std::size_t>(passed != 0);
        if (count_ == leads_.size()) [[unlikely]] {
            flush();
        }
    }

    /// Static, so that the search's address does not escape and its members can stay in registers.
    static void follow(std::span<const Lead> leads, const Grid& grid, const Grid& seekers, std::vector<Pair>& pairs);

    const Grid& grid_;
    const Grid& seekers_;
    std::vector<Pair>& pairs_;
    Leads& leads_;
    const Tag* tags_;
    const std::uint32_t* starts_;
    std::uint32_t cell_count_;
    std::uint32_t always_pass_;
    std::size_t count_ = 0;
};

void Grid::Search::follow(std::span<const Lead> leads, const Grid& grid, const Grid& seekers,
                          std::vector<Pair>& pairs) {
    std::array<std::uint64_t, std::tuple_size_v<Leads> * tags_per_block> found;  // NOLINT(*-member-init): written first
    std::size_t count = 0;
    for (const Lead& lead : leads) {
        std::uint32_t passed = lead.passed;
        do {
            const std::uint32_t box = grid.entries_[lead.first_entry + std::countr_zero(passed)].box;
            found[count] = Pair{seekers.first_ + lead.seeker, grid.first_ + box}.key();
            count += static_cast<std::size_t>(seekers.boxes_[lead.seeker].meets(grid.boxes_[box]));
            passed &= passed - 1;
        } while (passed != 0);
    }
    if (pairs.size() + count > max_nearby_pairs) {
        throw Error{"more than " + std::to_string(max_nearby_pairs) + " pairs of objects overlap"};
    }
    for (const std::uint64_t key : std::span{found}.first(count)) pairs.push_back(Pair::from_key(key));
}

void Grid::reset(std::span<const Bounds> boxes, std::uint32_t first, std::uint32_t count, std::int32_t width,
                 std::int32_t height) {
    boxes_ = boxes.subspan(first, count);
    first_ = first;
    width_ = width;
    height_ = height;
    is_sorted_ = false;
}

bool Grid::is_tiny() const {
    return boxes_.size() <= std::size_t{3} * tags_per_block;
}

void Grid::sort() {
    if (std::exchange(is_sorted_, true)) return;
    const auto count = static_cast<std::uint32_t>(boxes_.size());
    const Tagger tagger{width_, height_};
    entries_.resize(count);
    tags_.resize(count + tags_per_block);  // A block may start at the last entry, or just after it.
    if (is_tiny()) {
        for (std::uint32_t box = 0; box < count; ++box) {
            entries_[box].box = box;
            tags_[box] = tagger(boxes_[box]);
        }
        return;
    }

    constexpr std::uint64_t golden_fraction = 0x9E3779B9;
    constexpr std::uint32_t whole = std::numeric_limits<std::uint32_t>::max();
    const std::uint32_t size = std::bit_ceil(count);
    const Layout table{.size = size,
                       .row_stride = static_cast<std::uint32_t>(size * golden_fraction >> 32U),
                       .columns_per_unit = whole / static_cast<std::uint32_t>(width_),
                       .rows_per_unit = whole / 2 / static_cast<std::uint32_t>(height_)};
    layout_ = table;

    // A counting sort.
    cells_.resize(count);
    starts_.assign(size + 1, 0);
    for (std::uint32_t box = 0; box < count; ++box) {
        const std::uint32_t cell = table.cell(table.column(boxes_[box].left), table.row(boxes_[box].top));
        cells_[box] = cell;
        ++starts_[cell];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t box = 0; box < count; ++box) {
        const std::uint32_t cell = cells_[box];
        const std::uint32_t entry = --starts_[cell];
        entries_[entry] = {box, cell};
        tags_[entry] = tagger(boxes_[box]);
    }
}

void Grid::find_pairs(std::vector<Pair>& pairs) {
    sort();
    Leads leads;
    Search search{*this, *this, leads, pairs};
    const auto count = static_cast<std::uint32_t>(entries_.size());
    if (is_tiny()) {
        for (std::uint32_t box = 0; box < count; ++box) search.test(box, tags_[box], box + 1, count);
        return search.flush();
    }

    // Each box looks only forwards: at the rest of its cell, the next cell, and the three below.
    const Layout table = layout_;
    for (std::uint32_t entry = 0; entry < count; ++entry) {
        const auto [box, cell] = entries_[entry];
        const Tag tag = tags_[entry];
        const std::uint32_t below_left = table.wrap(cell + table.row_stride - 1);
        search.test_up_to_cell(box, tag, entry + 1, cell + 2);
        search.test_up_to_cell(box, tag, starts_[below_left], below_left + 3);
    }
    search.flush();
}

void Grid::find_pairs(Grid& other, std::vector<Pair>& pairs) {
    if (other.cost_of_search_by(*this) <= cost_of_search_by(other)) return other.search_by(*this, pairs);
    const std::size_t found_before = pairs.size();
    search_by(other, pairs);
    for (Pair& pair : std::span{pairs}.subspan(found_before)) std::swap(pair.first, pair.second);
}

/// In blocks tested, roughly. Either side may search the other for the same pairs, so this decides only speed.
std::uint64_t Grid::cost_of_search_by(const Grid& seeker) const {
    const std::uint64_t count = boxes_.size();
    const auto rows = static_cast<std::uint64_t>(seeker.height_ / height_ + 1) / 2 + 2;
    const auto columns = static_cast<std::uint64_t>(seeker.width_ / width_) + 3;
    const std::uint64_t runs = is_tiny() ? 1 : std::min(rows, count);
    const std::uint64_t entries = is_tiny() ? count : std::min(rows * columns, count);
    const bool tags_help = Tagger{width_, height_}.suits(seeker.width_, seeker.height_);
    const std::uint64_t each = 1 + runs + (tags_help ? entries / tags_per_block : entries);
    return seeker.boxes_.size() * each + (is_sorted_ ? 0 : count * (is_tiny() ? 1 : 2));
}

void Grid::search_by(const Grid& seeker, std::vector<Pair>& pairs) {
    sort();
    Leads leads;
    Search search{*this, seeker, leads, pairs};
    const Layout table = layout_;
    const Tagger tagger{width_, height_};
    const auto count = static_cast<std::uint32_t>(entries_.size());

    // A box that meets a seeker has its corner inside it, or up to one box above or to the left. Every seeker gets
    // the window of the largest, so that the loop over rows is predictable.
    const std::uint32_t columns = table.column(seeker.width_) + 3;
    const std::uint32_t rows = table.row(std::int64_t{seeker.height_} + height_) + 2;
    const bool tests_all = is_tiny() || std::uint64_t{rows} * columns >= table.size;
    for (std::uint32_t index = 0; index < seeker.boxes_.size(); ++index) {
        const Bounds& box = seeker.boxes_[index];
        const Tag tag = tagger(box);
        if (tests_all) {
            search.test(index, tag, 0, count);
            continue;
        }
        std::uint32_t cell = table.cell(table.column(box.left) - 1, table.row(std::max(box.top - height_, 0)));
        for (std::uint32_t row = 0; row < rows; ++row, cell = table.wrap(cell + table.row_stride)) {
            search.test_up_to_cell(index, tag, starts_[cell], cell + columns);
        }
    }
    search.flush();
}

}  // namespace instep::detail
