#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "match_mailbox.hpp"

namespace instep {

/// The mailboxes of the matches that have not ended. Any thread may use it.
class RunningMatches {
public:
    using Entry = std::shared_ptr<MatchMailbox>;

    void add(Entry match) {
        const std::scoped_lock lock{mutex_};
        matches_.push_back(std::move(match));
    }

    void remove(const Entry& match) {
        const std::scoped_lock lock{mutex_};
        std::erase(matches_, match);
    }

    [[nodiscard]] std::vector<Entry> all() const {
        const std::scoped_lock lock{mutex_};
        return matches_;
    }

    /// Null if there is none.
    [[nodiscard]] Entry find(const std::string& name) const {
        const std::scoped_lock lock{mutex_};
        const auto found = std::ranges::find(matches_, name, &MatchMailbox::name);
        return found == matches_.end() ? nullptr : *found;
    }

private:
    mutable std::mutex mutex_;
    std::vector<Entry> matches_;
};

}  // namespace instep
