#pragma once

#include <algorithm>
#include <memory>
#include <variant>
#include <vector>

#include "peer.hpp"

namespace instep {

/// A match's clients: who gets in, and who is put out.
class PeerList {
public:
    /// Starts with those of a recovered match. `match` must outlive it.
    PeerList(const MatchContext& match, LocalTime now);

    [[nodiscard]] auto begin() const { return peers_.begin(); }
    [[nodiscard]] auto end() const { return peers_.end(); }
    [[nodiscard]] bool empty() const { return peers_.empty(); }

    /// Null if no peer that is still there matches.
    template <class Predicate>
    [[nodiscard]] Peer* find(Predicate matches) const {
        const auto found =
            std::ranges::find_if(peers_, [&](const auto& peer) { return !peer->is_gone() && matches(*peer); });
        return found == peers_.end() ? nullptr : found->get();
    }

    [[nodiscard]] std::variant<Peer*, Refusal> find_or_add(const Admission& admission, LocalTime now);
    /// As `Match::kick`.
    void kick(std::uint64_t client, const std::string& reason) const;
    /// Those that the game's last step asked for.
    void remove_players() const;

    void forget_done() {
        std::erase_if(peers_, [](const auto& peer) { return peer->is_done(); });
    }
    void clear() { peers_.clear(); }

private:
    [[nodiscard]] std::string why_no_seat(const Admission& admission) const;
    [[nodiscard]] bool make_room_for_spectator() const;

    const MatchContext& match_;
    std::vector<std::unique_ptr<Peer>> peers_;
    std::uint64_t last_client_ = 0;
};

}  // namespace instep
