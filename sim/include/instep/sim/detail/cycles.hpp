#pragma once

#include <memory>
#include <vector>

#include <instep/sim/detail/encode.hpp>

namespace instep::detail {

/// Prepares a value for being dropped. A client drops several states a tick, and none of the game's own clean-up runs
/// then, so a cycle of `shared_ptr` would leak each time. Each object in or below a cycle is therefore replaced by a
/// default one, unless something outside the value owns it too.
///
/// Drop the value while this lives. It holds the far ends of long chains, and frees them without recursion.
class CycleBreaker {
public:
    template <class T>
    explicit CycleBreaker(const T& value) noexcept {
        try {
            Bytes unused;
            SharedObjects objects;
            std::vector<SharedObjects::Link> links;
            objects.links = &links;
            encode_with(value, unused, Purpose::links, objects);
            break_cycles(objects.entries(), links);
        } catch (...) {  // NOLINT(bugprone-empty-catch): what cannot be saved has been reported already
        }
    }
    CycleBreaker(const CycleBreaker&) = delete;
    CycleBreaker& operator=(const CycleBreaker&) = delete;
    ~CycleBreaker() {
        for (std::shared_ptr<const void>& object : held_) object.reset();
    }

private:
    void break_cycles(std::vector<SharedObjects::Entry>& objects, const std::vector<SharedObjects::Link>& links);

    /// Each comes before those that it owns.
    std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace instep::detail
