#include <instep/server/match.hpp>

#include <algorithm>
#include <tuple>
#include <utility>
#include <variant>

#include <boost/container/flat_map.hpp>

#include "peer.hpp"
#include "table.hpp"

namespace instep {

/// Finds the peer for each connection, and gives the table and the peers their beat.
class Match::Core final : private Transport {
public:
    Core(const Rules& rules, MatchOptions options, MatchHost& host, LocalTime now)
        : table{rules, std::move(options), host, now}, next_beat_{now + idle_pulse_interval} {}

    /// The peers close their connections through this object, so they must go first.
    ~Core() override { peers.clear(); }

    void admit(ConnectionId connection, const Admission& admission, LocalTime now) {
        const auto outcome = find_or_add_peer(admission);
        if (const auto* refusal = std::get_if<Refusal>(&outcome)) {
            table.host.on_refusal({.name = admission.identity.name, .build = admission.hello.build, .connected = false},
                                  *refusal);
            std::ignore = table.host.send(connection, frame_message(*refusal));
            return table.host.close(connection);
        }
        Peer& peer = *std::get<Peer*>(outcome);
        owners_[connection] = &peer;
        peer.attach(connection, admission.hello, now);
        if (!table.status.started) table.advance(now);
        peer.flush(now, true);
    }

    void receive(ConnectionId connection, ByteView bytes, LocalTime now) {
        if (const auto owner = owners_.find(connection); owner != owners_.end())
            owner->second->receive(connection, bytes, now);
    }

    void closed(ConnectionId connection) {
        const auto owner = owners_.find(connection);
        if (owner == owners_.end()) return;
        Peer& peer = *owner->second;
        owners_.erase(owner);
        peer.closed(connection);
    }

    void advance(LocalTime now) {
        if (now < next_deadline()) return;
        table.advance(now);
        if (table.has_ended() && !closing_time_) {
            closing_time_ = now + table.options.spectator_delay + silence_limit;
        }
        for (const auto& peer : peers) {
            if (closing_time_ && now >= *closing_time_) peer->expel({Reason::match_over, "the match is over"});
            peer->advance(now);
        }
        std::erase_if(peers, [](const auto& peer) { return peer->is_done(); });
        if (peers.empty() && !table.status.started) table.end("everyone left before the start");

        owes_pulses_ = true;
        next_beat_ = now + (table.next_turn_due() == never ? idle_pulse_interval : longest_pulse_gap);
    }

    void flush(LocalTime now) {
        const bool must_send = std::exchange(owes_pulses_, false);
        for (const auto& peer : peers) peer->flush(now, must_send);
    }

    [[nodiscard]] LocalTime next_deadline() const {
        return is_over() ? never : std::min(next_beat_, table.next_turn_due());
    }
    [[nodiscard]] bool is_over() const { return table.has_ended() && peers.empty(); }

    Table table;
    std::vector<std::unique_ptr<Peer>> peers;

private:
    template <class Predicate>
    [[nodiscard]] Peer* find_peer(Predicate matches) const {
        const auto found =
            std::ranges::find_if(peers, [&](const auto& peer) { return !peer->is_gone() && matches(*peer); });
        return found == peers.end() ? nullptr : found->get();
    }

    std::variant<Peer*, Refusal> find_or_add_peer(const Admission& admission) {
        const Hello& hello = admission.hello;
        if (Peer* same = find_peer([&](const Peer& peer) { return peer.has_secret(hello.secret); })) return same;
        if (hello.link != 0) return Refusal{Reason::seat_lost, "the seat is no longer kept for this client"};

        const auto is_earlier_run = [&](const Peer& peer) {
            const bool knows_secret = hello.earlier_secret && peer.has_secret(*hello.earlier_secret);
            return peer.info().seat && !hello.spectate && (knows_secret || peer.has_id(admission.identity.id));
        };
        if (Peer* earlier = find_peer(is_earlier_run)) return earlier;

        if (table.has_ended()) return Refusal{Reason::match_over, "the match is over"};
        if (table.drain_deadline) return Refusal{Reason::draining, "the server is shutting down"};
        std::optional<Seat> seat;
        if (hello.spectate) {
            const auto spectators = std::ranges::count_if(peers, [](const auto& peer) { return !peer->info().seat; });
            if (std::cmp_greater_equal(spectators, max_spectators))
                return Refusal{Reason::match_full, "the match has 256 spectators already"};
        } else {
            seat = table.seats.take(admission.identity);
            if (!seat) return Refusal{Reason::match_full, "all 64 seats are taken"};
        }
        Peer& peer =
            *peers.emplace_back(std::make_unique<Peer>(table, static_cast<Transport&>(*this), admission, seat));
        table.host.on_join(peer.info());
        return &peer;
    }

    std::size_t send(ConnectionId connection, ByteView bytes) override { return table.host.send(connection, bytes); }

    void close(ConnectionId connection) override {
        owners_.erase(connection);
        table.host.close(connection);
    }

    boost::container::flat_map<ConnectionId, Peer*> owners_;
    LocalTime next_beat_;
    bool owes_pulses_ = false;
    /// When clients that have not said goodbye after the last turn are cut off.
    std::optional<LocalTime> closing_time_;
};

Match::Match(const Rules& rules, MatchOptions options, MatchHost& host, LocalTime now)
    : core_{std::make_unique<Core>(rules, std::move(options), host, now)} {}

Match::~Match() = default;

void Match::admit(ConnectionId connection, const Admission& admission, LocalTime now) {
    core_->admit(connection, admission, now);
}

void Match::receive(ConnectionId connection, ByteView bytes, LocalTime arrived) {
    core_->receive(connection, bytes, std::max(arrived, core_->table.created));
}

void Match::closed(ConnectionId connection) {
    core_->closed(connection);
}

void Match::prefetch() const {
    for (const auto& peer : core_->peers) prefetch_whole(*peer);
    for (const auto& peer : core_->peers) peer->prefetch();
}

void Match::advance(LocalTime now) {
    core_->advance(now);
}

void Match::flush(LocalTime now) {
    core_->flush(now);
}

LocalTime Match::next_deadline() const {
    return core_->next_deadline();
}

void Match::drain(LocalTime deadline) {
    core_->table.drain_deadline = deadline;
}

bool Match::is_over() const {
    return core_->is_over();
}

const MatchHeader& Match::header() const {
    return core_->table.header;
}

const MatchStatus& Match::status() const {
    return core_->table.status;
}

std::vector<ClientInfo> Match::clients() const {
    std::vector<ClientInfo> clients;
    for (const auto& peer : core_->peers) {
        if (!peer->is_gone()) clients.push_back(peer->info());
    }
    return clients;
}

const AnySimulation& Match::simulation() const {
    return *core_->table.simulation;
}

MatchTime Match::match_time(LocalTime now) const {
    return core_->table.match_time(now);
}

}  // namespace instep
