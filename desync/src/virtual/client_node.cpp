#include "client_node.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr Duration clock_sample_interval = 100ms;

}  // namespace

ClientNode::ClientNode(Scheduler& scheduler, ServerNode& server, const VirtualClientOptions& options,
                       const VirtualOptions& network, FrameHandler on_frame)
    : scheduler_{scheduler},
      server_{server},
      options_{options},
      on_frame_{std::move(on_frame)},
      added_at_{scheduler.now()},
      route_{server.add_route(*this, options.link.value())},
      clock_{scheduler.now(), options.clock_start.value(), options.clock_speed.value()},
      alarm_{scheduler, [this] { wake(); }},
      jobs_{scheduler, network.job_time},
      session_{*options.rules, options.session, *this} {
    route_.split_reads = network.split_reads;
    set_alarm();
    scheduler_.at(added_at_, [this] { sample_clock(); });
    if (options.frames_per_second > 0) scheduler_.at(added_at_, [this] { draw_frame(); });
}

std::optional<Duration> ClientNode::clock_error() {
    const auto believed = session_.match_time(now());
    if (!believed) return std::nullopt;
    return *believed - match_->match().match_time(server_.now());
}

void ClientNode::cut(Duration duration) {
    if (scheduler_.now() >= route_.cut_until) route_.cut_from = scheduler_.now();
    route_.cut_until = std::max(route_.cut_until, scheduler_.now() + duration);
}

void ClientNode::reset_connection() {
    if (!wires_.empty()) wires_.begin()->second->reset();
}

void ClientNode::set_round_trip(Duration round_trip) {
    route_.set_round_trip(round_trip);
    for (const auto& [id, wire] : wires_) wire->set_round_trip(round_trip);
}

void ClientNode::freeze(Duration duration) {
    asleep_until = std::max(asleep_until, scheduler_.now() + duration);
}

void ClientNode::set_clock(Duration delay, Duration forwards, std::optional<double> speed) {
    clock_ = {scheduler_.now() + delay, now() + forwards, speed.value_or(clock_.speed())};
    set_alarm();
}

void ClientNode::kill() {
    is_killed_ = true;
    for (const auto& [id, wire] : std::exchange(wires_, {})) wire->close(Direction::up);
}

void ClientNode::on_open(Wire& wire) {
    session_.opened(wire.client_id, now());
    set_alarm();
}

void ClientNode::on_bytes(Wire& wire, ByteView bytes) {
    if (options_.tap) options_.tap(bytes, now());
    session_.receive(wire.client_id, bytes, now());
    set_alarm();
}

void ClientNode::on_close(Wire& wire) {
    wires_.erase(wire.client_id);
    session_.closed(wire.client_id, "the server closed the connection", now());
    set_alarm();
}

void ClientNode::on_datagram(const Address& /*client*/, ByteView datagram) {
    if (is_killed_) return;
    session_.receive_datagram(datagram, now());
    set_alarm();
}

void ClientNode::wake() {
    if (is_killed_) return;
    if (!is_awake()) return alarm_.set(asleep_until);
    session_.advance(now());
    set_alarm();
}

void ClientNode::set_alarm() {
    Duration time = clock_.when(session_.next_deadline());
    const Duration step = options_.timer_step;
    if (step > 0s && time > scheduler_.now() && time != Duration::max()) time = (time + step - 1ns) / step * step;
    alarm_.set(time);
}

void ClientNode::draw_frame() {
    if (is_awake()) on_frame_(session_.update(now()));
    if (is_running())
        scheduler_.at(scheduler_.now() + Duration{1s} / options_.frames_per_second, [this] { draw_frame(); });
}

void ClientNode::sample_clock() {
    if (!is_running()) return;
    if (const auto error = is_awake() ? clock_error() : std::nullopt)
        log_.clock.push_back({scheduler_.now() - added_at_, *error});
    scheduler_.at(scheduler_.now() + clock_sample_interval, [this] { sample_clock(); });
}

void ClientNode::open(ConnectionId connection) {
    Wire& wire = server_.connect(*this, route_);
    wire.client_id = connection;
    wires_[connection] = &wire;
}

std::size_t ClientNode::send(ConnectionId connection, ByteView bytes) {
    const auto wire = wires_.find(connection);
    return wire == wires_.end() ? 0 : wire->second->send(Direction::up, bytes);
}

void ClientNode::close(ConnectionId connection) {
    if (const auto closed = wires_.extract(connection)) closed.mapped()->close(Direction::up);
}

void ClientNode::on_tick(const AnySimulation& confirmed, std::uint64_t hash) {
    ++log_.ticks_checked;
    if (hash != match_->log().hashes.at(static_cast<std::size_t>(confirmed.tick()))) ++log_.ticks_wrong;
    asleep_until = std::max(asleep_until, scheduler_.now()) + options_.step_cost;
}

}  // namespace instep
