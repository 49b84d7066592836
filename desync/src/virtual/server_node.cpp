#include "server_node.hpp"

#include <algorithm>
#include <utility>

#include "protocol/crypto.hpp"

namespace instep {
namespace {

constexpr std::uint64_t link_stream = 1;
constexpr std::uint64_t route_stream = 3;
constexpr std::uint64_t crash_stream = 4;

}  // namespace

ServerNode::ServerNode(Scheduler& scheduler, const Rules& rules, const VirtualOptions& options,
                       const AnyVirtualMatch& hooks)
    : scheduler_{scheduler},
      rules_{rules},
      hooks_{hooks},
      options_{options.match},
      link_seeds_{options.seed, link_stream},
      route_seeds_{options.seed, route_stream},
      crashes_{options.seed, crash_stream},
      keeps_state_{options.keeps_state},
      alarm_{scheduler, [this] { wake(); }},
      restarted_{scheduler, [this] { come_back(); }},
      quick_jobs_{scheduler, options.job_time},
      slow_jobs_{scheduler, options.slow_job_time},
      lobby_options_{options.lobby} {
    lobby_options_.seat_key = random_key();
    lobby_.emplace(rules.info().identity, lobby_options_, static_cast<LobbyHost&>(*this));
    options_.seed = options.seed;
    options_.players =
        std::max(options_.players, std::min(options.clients, options_.max_players.value_or(rules.max_players())));
    options_.tick_rate = options_.tick_rate.value_or(rules.default_tick_rate());
    // Bad options are the caller's to hear of now, not the first client's later.
    const Match trial{rules_, options_, *this, now()};
}

void ServerNode::shut_down() {
    directory_ = {};
    matches_.clear();
}

void ServerNode::restart(Duration downtime, bool loses_power) {
    if (!keeps_state_) throw Error{"a virtual server restarts only with `keeps_state`"};
    restarted_.set(scheduler_.now() + downtime);
    if (!lobby_) return;
    lobby_.reset();
    alarm_.set(Duration::max());
    asleep_until = {};
    for (const auto& [id, connection] : std::exchange(connections_, {})) connection.wire->close(Direction::down);
    for (const auto& logged : matches_) logged->crash(loses_power, crashes_, now());
}

void ServerNode::come_back() {
    lobby_.emplace(rules_.info().identity, lobby_options_, static_cast<LobbyHost&>(*this));
    for (const auto& logged : matches_) logged->recover(now());
    set_alarm();
}

LoggedMatch* ServerNode::match_of(const Secret& secret) const {
    const auto found = match_by_secret_.find(secret);
    return found == match_by_secret_.end() ? nullptr : found->second;
}

Route& ServerNode::add_route(Node& client, const LinkProfile& link) {
    const std::string host = "client " + std::to_string(routes_.size());
    Route& route =
        routes_.try_emplace(host, scheduler_, link, client, *this, options_.tick_rate.value(), route_seeds_.next())
            .first->second;
    route.address.host = host;
    return route;
}

Wire& ServerNode::connect(Node& client, const Route& route) {
    return wires_.emplace_back(scheduler_, route, client, *this, options_.tick_rate.value(), link_seeds_.next());
}

void ServerNode::on_open(Wire& wire) {
    if (!lobby_) return wire.close(Direction::down);
    wire.server_id = ++last_id_;
    connections_[wire.server_id] = {&wire};
    lobby_->opened(wire.server_id, "virtual", now());
    set_alarm();
}

void ServerNode::on_bytes(Wire& wire, ByteView bytes) {
    if (Match* match = connections_.at(wire.server_id).match) return match->receive(wire.server_id, bytes, now());
    lobby_->receive(wire.server_id, bytes, now());
    set_alarm();
}

void ServerNode::on_close(Wire& wire) {
    const auto connection = connections_.extract(wire.server_id);
    if (!connection) return;
    if (Match* match = connection.mapped().match) return match->closed(wire.server_id);
    lobby_->closed(wire.server_id);
}

void ServerNode::on_datagram(const Address& client, ByteView datagram) {
    if (!lobby_) return;
    for (const auto& logged : matches_) logged->match().receive_datagram(client, datagram, now());
}

void ServerNode::wake() {
    if (!lobby_) return;
    if (scheduler_.now() < asleep_until) return alarm_.set(asleep_until);
    lobby_->advance(now());
    for (const auto& logged : matches_) {
        logged->match().advance(now());
        logged->match().flush(now());
    }
    set_alarm();
}

void ServerNode::set_alarm() {
    LocalTime deadline = lobby_->next_deadline();
    for (const auto& logged : matches_) deadline = std::min(deadline, logged->match().next_deadline());
    alarm_.set(deadline.time_since_epoch());
}

std::size_t ServerNode::send(ConnectionId connection, ByteView bytes) {
    return lobby_ ? connections_.at(connection).wire->send(Direction::down, bytes) : 0;
}

void ServerNode::close(ConnectionId connection) {
    if (const auto closed = connections_.extract(connection)) closed.mapped().wire->close(Direction::down);
}

void ServerNode::send_datagram(const Address& to, ByteView datagram) {
    routes_.at(to.host).send_datagram(Direction::down, to.port, datagram);
}

void ServerNode::admit(ConnectionId connection, Admission admission, ByteView rest) {
    const auto found = directory_.find(admission.hello);
    if (const auto* refusal = std::get_if<Refusal>(&found)) {
        on_refusal(connection, *refusal);
        static_cast<void>(send(connection, admission.last_words(*refusal)));
        return close(connection);
    }
    auto logged = std::get<std::shared_ptr<LoggedMatch>>(found);
    if (!logged) logged = create_match(admission.hello.match);
    match_by_secret_[admission.hello.secret] = logged.get();

    Match& match = logged->match();
    connections_.at(connection).match = &match;
    admission.datagram_host = connections_.at(connection).wire->route().address.host;
    match.admit(connection, admission, now());
    if (!rest.empty()) match.receive(connection, rest, now());
}

std::shared_ptr<LoggedMatch> ServerNode::create_match(const std::string& name) {
    const bool is_first = matches_.empty();
    MatchOptions options = options_;
    options.name = name;
    options.seed += matches_.size();
    matches_.push_back(std::make_shared<LoggedMatch>(rules_, options, static_cast<MatchHost&>(*this),
                                                     keeps_state_ ? std::make_unique<VirtualDisk>(scheduler_) : nullptr,
                                                     is_first ? logs_.front() : logs_.emplace_back(),
                                                     is_first ? &hooks_ : nullptr, now()));
    directory_.add(name, matches_.back());
    return matches_.back();
}

void ServerNode::on_refusal(ConnectionId /*connection*/, const Refusal& refusal) {
    logs_.front().refusals.push_back(refusal);
}

}  // namespace instep
