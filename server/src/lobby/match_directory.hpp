#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <ranges>
#include <string>
#include <variant>

#include <instep/server/match.hpp>

#include "protocol/text.hpp"

namespace instep {

/// A server's matches by name. A name is free again as soon as its match has ended, while that match's own clients can
/// still reconnect for its last turns.
///
/// `Hosted` has `bool has_ended() const` and `bool knows(const Secret&) const`.
template <class Hosted>
class MatchDirectory {
public:
    using Entry = std::shared_ptr<Hosted>;

    /// The match that a hello is for, or null if the caller should create one.
    [[nodiscard]] std::variant<Entry, Refusal> find(const Hello& hello) const {
        const auto [first, last] = matches_.equal_range(hello.match);
        for (const auto& [name, match] : std::ranges::subrange{first, last}) {
            if (hello.link != 0 ? match->knows(hello.secret) : !match->has_ended()) return match;
        }
        if (hello.link != 0) return seat_lost_refusal();
        if (hello.spectate) return Refusal{Reason::no_match, "no match is called " + quoted(hello.match)};
        return nullptr;
    }

    void add(const std::string& name, Entry match) { matches_.emplace(name, std::move(match)); }

    void remove(const std::string& name, const Hosted& match) {
        const auto [first, last] = matches_.equal_range(name);
        const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.get() == &match; });
        if (found != last) matches_.erase(found);
    }

    /// Names and matches, ended ones included.
    [[nodiscard]] const std::multimap<std::string, Entry>& all() const { return matches_; }

private:
    std::multimap<std::string, Entry> matches_;
};

}  // namespace instep
