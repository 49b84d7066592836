#include "peer_list.hpp"

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {

PeerList::PeerList(const MatchContext& match, LocalTime now) : match_{match} {
    if (match.journal == nullptr || match.journal->recovered() == nullptr) return;
    const MatchProgress& progress = match_.journal->recovered()->progress;
    last_client_ = progress.last_client;
    for (ClientRecord client : progress.clients) {
        client.connected = false;
        peers_.push_back(std::make_unique<Peer>(match_, client, now));
    }
    remove_players();
}

void PeerList::kick(std::uint64_t client, const std::string& reason) const {
    Peer* const peer = find([client](const Peer& each) { return each.info().number == client; });
    if (peer == nullptr) throw Error{"the match has no client number " + std::to_string(client)};
    peer->kick(reason);
}

void PeerList::remove_players() const {
    for (const Removal& removal : match_.sequencer.simulation().removals()) {
        Peer* const peer = find([&](const Peer& each) { return each.info().seat == removal.seat; });
        if (peer != nullptr) peer->kick(removal.reason);
        if (std::ranges::count(match_.sequencer.seats().unclaimed(), removal.seat) > 0) {
            match_.sequencer.seats().give_up({removal.seat});
        }
    }
}

std::variant<Peer*, Refusal> PeerList::find_or_add(const Admission& admission, LocalTime now) {
    const Hello& hello = admission.hello;
    if (Peer* same = find([&](const Peer& peer) { return peer.has_secret(hello.secret); })) return same;
    if (hello.link != 0) return seat_lost_refusal();
    if (hello.game.content_hash != match_.rules.info().identity.content_hash) {
        const std::string& name = match_.options.content_name;
        return Refusal{Reason::wrong_version, "the client's content is not the match's, which is " +
                                                  (name.empty() ? "the game's default" : quoted(name))};
    }

    // So one ticket has at most one seat and one spectator's place.
    const auto is_earlier_run = [&](const Peer& peer) {
        if (hello.spectate == peer.info().seat.has_value()) return false;
        const Digest& handshake_hash = admission.channel->keys().handshake_hash;
        return peer.has_id(admission.identity.id) ||
               (hello.earlier_proof &&
                equal_in_constant_time(*hello.earlier_proof, proof_tag(peer.secret(), handshake_hash)));
    };
    if (Peer* earlier = find(is_earlier_run)) return earlier;

    if (match_.sequencer.has_ended()) return Refusal{Reason::match_over, "the match is over"};
    if (match_.sequencer.is_draining()) return Refusal{Reason::draining, "the server is shutting down"};
    if (hello.spectate && !make_room_for_spectator()) {
        return Refusal{Reason::match_full, "the match has 256 spectators already"};
    }
    Seats& seats = match_.sequencer.seats();
    const std::optional<Seat> seat = hello.spectate ? std::nullopt : seats.take(admission.identity, admission.seat);
    if (!hello.spectate && !seat) return Refusal{Reason::match_full, why_no_seat(admission)};
    const ClientRecord client{++last_client_, seat, admission.identity, hello.build, admission.origin, hello.secret};
    Peer& peer = *peers_.emplace_back(std::make_unique<Peer>(match_, client, now));
    match_.observer.on_join(peer.info());
    return &peer;
}

std::string PeerList::why_no_seat(const Admission& admission) const {
    if (admission.seat) return "seat " + std::to_string(*admission.seat) + " is not free";
    const Seats& seats = match_.sequencer.seats();
    if (!seats.unclaimed().empty()) return "the match's free seats are kept for the players who saved it";
    return "the match is full: it seats " + std::to_string(seats.count());
}

/// A place that is only reserved goes to someone who is there.
bool PeerList::make_room_for_spectator() const {
    std::size_t spectators = 0;
    Peer* longest_away = nullptr;
    for (const auto& peer : peers_) {
        if (peer->info().seat || peer->is_gone()) continue;
        ++spectators;
        const bool is_longer = longest_away == nullptr || peer->last_heard() < longest_away->last_heard();
        if (!peer->info().connected && is_longer) longest_away = peer.get();
    }
    if (spectators < max_spectators) return true;
    if (longest_away != nullptr) longest_away->leave();
    return longest_away != nullptr;
}

}  // namespace instep
