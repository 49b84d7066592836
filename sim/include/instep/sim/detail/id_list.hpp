#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <cereal/cereal.hpp>

namespace instep::detail {

/// Ascending places in a group.
using Places = std::span<const std::uint32_t>;

/// Closes the gaps by moving whole runs, which keeps the order.
template <class T>
void erase_at(std::vector<T>& items, Places places) {
    if (places.empty()) return;
    T* kept_end = items.data() + places.front();
    for (std::size_t gap = 0; gap < places.size(); ++gap) {
        const std::size_t run_end = gap + 1 < places.size() ? places[gap + 1] : items.size();
        kept_end = std::move(items.data() + places[gap] + 1, items.data() + run_end, kept_end);
    }
    items.resize(items.size() - places.size());
}

/// The id at each place in a group, and which are on their way out. Ids ascend, so there is no table to look them up
/// in, and none to snapshot or to check.
class IdList {
public:
    std::uint64_t add();

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] std::uint64_t at(std::size_t place) const { return ids_[place]; }
    [[nodiscard]] bool was_issued(std::uint64_t id) const { return id <= last_id_; }

    /// Empty if the id is not here, or is removed.
    [[nodiscard]] std::optional<std::size_t> find(std::uint64_t id) const;

    /// False if it was removed already.
    bool remove(std::size_t place);
    [[nodiscard]] bool has_removed() const { return !removed_.empty(); }
    [[nodiscard]] bool is_removed(std::size_t place) const { return place < removed_.size() && removed_[place] != 0; }

    /// Forgets the removed ids, and replaces `places` with where they were.
    void erase_removed(std::vector<std::uint32_t>& places);

    void validate() const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("last_id", last_id_), cereal::make_nvp("ids", ids_),
                cereal::make_nvp("removed", removed_));
    }

private:
    std::uint64_t last_id_ = 0;
    std::vector<std::uint64_t> ids_;
    /// 1 at each removed place. It stops at the last of them, so between ticks it is usually empty.
    std::vector<std::uint8_t> removed_;
};

}  // namespace instep::detail
