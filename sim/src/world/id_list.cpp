#include <instep/sim/detail/id_list.hpp>

#include <cstring>
#include <functional>
#include <utility>

#include <instep/sim/error.hpp>

namespace instep::detail {

std::uint64_t IdList::add() {
    return ids_.emplace_back(++last_id_);
}

std::optional<std::size_t> IdList::find(std::uint64_t id) const {
    const auto place = static_cast<std::size_t>(std::ranges::lower_bound(ids_, id) - ids_.begin());
    if (place == ids_.size() || ids_[place] != id || is_removed(place)) return std::nullopt;
    return place;
}

bool IdList::remove(std::size_t place) {
    if (place >= removed_.size()) removed_.resize(place + 1);
    return std::exchange(removed_[place], std::uint8_t{1}) == 0;
}

void IdList::erase_removed(std::vector<std::uint32_t>& places) {
    places.clear();
    // The last flag is always set, so the search always finds one.
    for (std::size_t place = 0; place < removed_.size(); ++place) {
        const void* flag = std::memchr(&removed_[place], 1, removed_.size() - place);
        place = static_cast<std::size_t>(static_cast<const std::uint8_t*>(flag) - removed_.data());
        places.push_back(static_cast<std::uint32_t>(place));
    }
    removed_.clear();
    erase_at(ids_, places);
}

void IdList::validate() const {
    constexpr std::uint64_t most_ever_issued = std::uint64_t{1} << 63U;  // Leaves more ids than a match can use.
    if (std::ranges::adjacent_find(ids_, std::greater_equal{}) != ids_.end()) {
        throw DecodeError{"an object's id is repeated or out of order"};
    }
    if (last_id_ > most_ever_issued || (!ids_.empty() && (ids_.front() == 0 || ids_.back() > last_id_))) {
        throw DecodeError{"an object has an id that was never issued"};
    }
    if (!removed_.empty() &&
        (removed_.size() > ids_.size() || removed_.back() != 1 || std::ranges::max(removed_) > 1)) {
        throw DecodeError{"the marks of removed objects are damaged"};
    }
}

}  // namespace instep::detail
