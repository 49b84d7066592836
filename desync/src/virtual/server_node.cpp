#include "server_node.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

constexpr std::uint64_t link_stream = 1;

}  // namespace

ServerNode::ServerNode(Scheduler& scheduler, const Rules& rules, const VirtualOptions& options,
                       const AnyVirtualMatch& hooks)
    : scheduler_{scheduler},
      rules_{rules},
      hooks_{hooks},
      options_{options.match},
      link_seeds_{options.seed, link_stream},
      alarm_{scheduler, [this] { wake(); }},
      lobby_{rules.info().identity, options.lobby, *this} {
    options_.seed = options.seed;
    options_.players = std::max(options_.players, options.clients);
    options_.tick_rate = options_.tick_rate.value_or(rules.default_tick_rate());
    // Bad options are the caller's to hear of now, not the first client's later.
    const Match trial{rules_, options_, *this, now()};
}

Wire& ServerNode::connect(Node& client, const Route& route) {
    return wires_.emplace_back(scheduler_, route, client, *this, options_.tick_rate.value(), link_seeds_.next());
}

void ServerNode::on_open(Wire& wire) {
    wire.server_id = ++last_id_;
    connections_[wire.server_id] = {&wire};
    lobby_.opened(wire.server_id, "virtual", now());
    set_alarm();
}

void ServerNode::on_bytes(Wire& wire, ByteView bytes) {
    if (connections_.at(wire.server_id).is_admitted) return match_->receive(wire.server_id, bytes, now());
    lobby_.receive(wire.server_id, bytes, now());
    set_alarm();
}

void ServerNode::on_close(Wire& wire) {
    const auto connection = connections_.extract(wire.server_id);
    if (!connection) return;
    if (connection.mapped().is_admitted) return match_->closed(wire.server_id);
    lobby_.closed(wire.server_id);
}

void ServerNode::wake() {
    if (scheduler_.now() < asleep_until) return alarm_.set(asleep_until);
    lobby_.advance(now());
    if (match_) {
        match_->advance(now());
        match_->flush(now());
    }
    set_alarm();
}

void ServerNode::set_alarm() {
    alarm_.set(std::min(lobby_.next_deadline(), match_ ? match_->next_deadline() : never).time_since_epoch());
}

std::size_t ServerNode::send(ConnectionId connection, ByteView bytes) {
    return connections_.at(connection).wire->send(Direction::down, bytes);
}

void ServerNode::close(ConnectionId connection) {
    if (const auto closed = connections_.extract(connection)) closed.mapped().wire->close(Direction::down);
}

void ServerNode::run(Job job) {
    scheduler_.at(scheduler_.now() + virtual_job_time, std::move(job));
}

void ServerNode::admit(ConnectionId connection, Admission admission, ByteView rest) {
    if (!match_) {
        options_.name = admission.hello.match;
        match_.emplace(rules_, options_, static_cast<MatchHost&>(*this), now());
        log_.hashes.push_back(match_->status().hash);
    }
    connections_.at(connection).is_admitted = true;
    match_->admit(connection, admission, now());
    if (!rest.empty()) match_->receive(connection, rest, now());
}

void ServerNode::on_refusal(ConnectionId /*connection*/, const Refusal& refusal) {
    log_.refusals.push_back(refusal);
}

void ServerNode::on_refusal(const ClientInfo& /*client*/, const Refusal& refusal) {
    log_.refusals.push_back(refusal);
}

void ServerNode::on_start(const MatchHeader& header, ByteView snapshot) {
    if (hooks_.on_start) hooks_.on_start(header, snapshot);
}

void ServerNode::on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
    log_.hashes.push_back(hash);
    if (hooks_.on_turn) hooks_.on_turn(tick, turn, hash, snapshot);
}

void ServerNode::on_desync(const DesyncNotice& notice, const std::shared_ptr<const DesyncReport>& report) {
    log_.desyncs.push_back(notice);
    if (report) log_.reports.push_back(report);
}

}  // namespace instep
