#include <instep/server/match.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <variant>

#include "peer_list.hpp"
#include "protocol/messages.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// A call that comes this late shows that the server was held up.
constexpr Duration min_pause = 1s;
/// Once a drain's time is up, how long clients have to take the last turns.
constexpr Duration last_call = 2s;

}  // namespace

Bytes Admission::last_words(const Refusal& refusal) const {
    channel->write(refusal);
    return std::exchange(channel->unsent(), {});
}

/// Finds the peer for each connection, and drives the sequencer and the peers.
class Match::Core final : private Transport {
public:
    Core(const Rules& rules, MatchOptions options, MatchHost& host, MatchObserver& observer, LocalTime now)
        : host_{host},
          options_{std::move(options)},
          sequencer_{rules, options_, observer, host.journal(), now},
          downloads_{rules, sequencer_.history(), host, sequencer_.header().tick_rate},
          context_{rules, options_, *this, host, host, observer, sequencer_, downloads_, desync_quota_, host.journal()},
          peers_{context_, now},
          last_advance_{now},
          next_pulse_{now + idle_pulse_interval} {}

    /// The peers close their connections through this object, so they must go first.
    ~Core() override { peers_.clear(); }

    void admit(ConnectionId connection, const Admission& admission, LocalTime now) {
        const auto outcome = peers_.find_or_add(admission, now);
        if (const auto* refusal = std::get_if<Refusal>(&outcome)) {
            context_.observer.on_refusal(
                {.name = admission.identity.name, .build = admission.hello.build, .connected = false}, *refusal);
            std::ignore = host_.send(connection, admission.last_words(*refusal));
            return host_.close(connection);
        }
        Peer& peer = *std::get<Peer*>(outcome);
        owners_[connection] = &peer;
        peer.attach(connection, admission, now);
        if (sequencer_.status().phase == MatchPhase::waiting && peer.info().seat) advance_sequencer(now);
        sequencer_.commit();
        peer.flush(now, true);
    }

    void receive(ConnectionId connection, ByteView bytes, LocalTime now) {
        if (const auto owner = owners_.find(connection); owner != owners_.end())
            owner->second->receive(connection, bytes, now);
    }

    void receive_datagram(const Address& from, ByteView datagram, LocalTime arrived) {
        const std::optional<DatagramId> id = datagram_id(datagram);
        if (Peer* owner = peers_.find([&](const Peer& peer) { return id && peer.has_datagram_id(*id); })) {
            owner->receive_datagram(from, datagram, arrived);
        }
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
        const Duration elapsed = now - std::exchange(last_advance_, now);
        if (const Duration pause = now - next_deadline(); pause >= min_pause || sequencer_.status().is_paused) {
            excuse(sequencer_.status().is_paused ? elapsed : pause, now);
        }
        if (options_.pause_for_silence) {
            const Peer* silent = peers_.find([now](const Peer& peer) { return peer.is_silent(now); });
            sequencer_.wait_for(silent != nullptr ? &silent->info() : nullptr);
        }
        advance_sequencer(now);
        if (sequencer_.has_ended()) dismiss_stragglers(now);
        for (const auto& peer : peers_) peer->advance(now);
        sequencer_.commit();
        peers_.forget_done();
        downloads_.prune(now);
        if (sequencer_.has_ended() && peers_.empty()) sequencer_.mark_over();

        owes_pulses_ = true;
        next_pulse_ = now + (sequencer_.next_turn_due() == never ? idle_pulse_interval : longest_pulse_gap);
    }

    void flush(LocalTime now) {
        const bool must_send = std::exchange(owes_pulses_, false);
        for (const auto& peer : peers_) peer->flush(now, must_send);
        Journal* const journal = context_.journal;
        if (journal != nullptr && !sequencer_.has_ended() && journal->is_checkpoint_due(now)) {
            journal->add_checkpoint(sequencer_.snapshot(), now);
        }
    }

    [[nodiscard]] LocalTime next_deadline() const {
        if (sequencer_.status().phase == MatchPhase::over) return never;
        return std::min(next_pulse_, sequencer_.next_turn_due());
    }

    [[nodiscard]] Sequencer& sequencer() { return sequencer_; }
    [[nodiscard]] const PeerList& peers() const { return peers_; }

private:
    void advance_sequencer(LocalTime now) {
        const Tick before = sequencer_.status().tick;
        sequencer_.advance(now);
        // A player who is removed on the last tick stays to hear the result.
        if (sequencer_.status().tick != before && !sequencer_.has_ended()) peers_.remove_players();
    }

    void excuse(Duration pause, LocalTime now) {
        for (const auto& peer : peers_) peer->excuse(pause, now);
        if (closing_time_ != never) closing_time_ += pause;
    }

    /// Cuts off the clients that have had time to take the last turn and say goodbye.
    void dismiss_stragglers(LocalTime now) {
        closing_time_ = std::min(closing_time_, now + options_.spectator_delay + silence_limit);
        if (sequencer_.is_draining()) {
            closing_time_ =
                std::min(closing_time_, now + (now >= sequencer_.drain_deadline() ? last_call : silence_limit));
        }
        if (now < closing_time_) return;
        for (const auto& peer : peers_) peer->expel({Reason::match_over, "the match is over"});
    }

    std::size_t send(ConnectionId connection, ByteView bytes) override { return host_.send(connection, bytes); }

    void close(ConnectionId connection) override {
        owners_.erase(connection);
        host_.close(connection);
    }

    Transport& host_;
    MatchOptions options_;
    Sequencer sequencer_;
    Downloads downloads_;
    DesyncQuota desync_quota_;
    MatchContext context_;
    std::map<ConnectionId, Peer*> owners_;
    PeerList peers_;
    LocalTime last_advance_;
    LocalTime next_pulse_;
    bool owes_pulses_ = false;
    LocalTime closing_time_ = never;
};

Match::Match(const Rules& rules, MatchOptions options, MatchHost& host, LocalTime now)
    : Match{rules, std::move(options), host, host, now} {}

Match::Match(const Rules& rules, MatchOptions options, MatchHost& host, MatchObserver& observer, LocalTime now)
    : core_{std::make_unique<Core>(rules, std::move(options), host, observer, now)} {}

Match::~Match() = default;

void Match::admit(ConnectionId connection, const Admission& admission, LocalTime now) {
    core_->admit(connection, admission, now);
}

void Match::receive(ConnectionId connection, ByteView bytes, LocalTime arrived) {
    core_->receive(connection, bytes, arrived);
}

void Match::closed(ConnectionId connection) {
    core_->closed(connection);
}

void Match::receive_datagram(const Address& from, ByteView datagram, LocalTime arrived) {
    core_->receive_datagram(from, datagram, arrived);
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

void Match::send_command(ByteView command) {
    core_->sequencer().add_command(command);
}

void Match::kick(std::uint64_t client, const std::string& reason) {
    core_->peers().kick(client, reason);
}

void Match::set_paused(bool is_paused) {
    core_->sequencer().set_paused(is_paused);
}

void Match::end() {
    core_->sequencer().end();
}

SavedMatch Match::save() const {
    return {header(), status().tick, core_->sequencer().snapshot()};
}

void Match::drain(LocalTime deadline) {
    core_->sequencer().drain(deadline);
}

void Match::hold_until(LocalTime time) {
    core_->sequencer().hold_until(time);
}

const MatchHeader& Match::header() const {
    return core_->sequencer().header();
}

const MatchStatus& Match::status() const {
    return core_->sequencer().status();
}

std::vector<ClientInfo> Match::clients() const {
    std::vector<ClientInfo> clients;
    for (const auto& peer : core_->peers()) {
        if (!peer->is_gone()) clients.push_back(peer->info());
    }
    return clients;
}

std::vector<Secret> Match::secrets() const {
    std::vector<Secret> secrets;
    for (const auto& peer : core_->peers()) {
        if (!peer->is_gone()) secrets.push_back(peer->secret());
    }
    return secrets;
}

const AnySimulation& Match::simulation() const {
    return core_->sequencer().simulation();
}

MatchTime Match::match_time(LocalTime now) const {
    return core_->sequencer().schedule().match_time(now);
}

}  // namespace instep
