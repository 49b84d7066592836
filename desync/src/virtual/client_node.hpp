#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>

#include "drifting_clock.hpp"
#include "server_node.hpp"

namespace instep {

/// One client's process and machine on the virtual network.
class ClientNode final : public Node, private SessionHost {
public:
    using FrameHandler = std::function<void(const AnyView&)>;

    /// Every optional part of `options` must be filled in.
    ClientNode(Scheduler& scheduler, ServerNode& server, const VirtualClientOptions& options,
               const VirtualOptions& network, FrameHandler on_frame);

    [[nodiscard]] Session& session() { return session_; }
    /// Null until the server has accepted it.
    [[nodiscard]] LoggedMatch* match() const { return match_; }
    [[nodiscard]] const VirtualClientLog& log() const { return log_; }
    [[nodiscard]] bool is_running() const { return !is_killed_ && !is_final(session_.status()); }
    [[nodiscard]] LocalTime now() const { return clock_.at(scheduler_.now()); }
    [[nodiscard]] std::optional<Duration> clock_error();

    void cut(Duration duration);
    void reset_connection();
    void change_port() { ++route_.address.port; }
    void set_round_trip(Duration round_trip);
    void freeze(Duration duration);
    /// From `delay` on, the clock reads `forwards` more than now and runs at `speed`, or as before.
    void set_clock(Duration delay, Duration forwards, std::optional<double> speed = {});
    void kill();

private:
    void on_open(Wire& wire) override;
    void on_bytes(Wire& wire, ByteView bytes) override;
    void on_close(Wire& wire) override;
    void on_room() override { alarm_.set(scheduler_.now()); }
    void on_datagram(const Address& client, ByteView datagram) override;

    [[nodiscard]] bool is_awake() const { return !is_killed_ && scheduler_.now() >= asleep_until; }
    void wake();
    void set_alarm();
    void draw_frame();
    void sample_clock();

    void open(ConnectionId connection) override;
    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    [[nodiscard]] bool carries_datagrams() const override { return true; }
    void send_datagram(ByteView datagram) override {
        route_.send_datagram(Direction::up, route_.address.port, datagram);
    }
    void run(Job job) override { jobs_.run(std::move(job)); }
    void on_accepted(ConnectionId /*connection*/) override { match_ = server_.match_of(session_.secret()); }
    void on_tick(const AnySimulation& confirmed, std::uint64_t hash) override;
    void on_desync(const DesyncNotice& notice) override { log_.desyncs.push_back(notice); }

    Scheduler& scheduler_;
    ServerNode& server_;
    VirtualClientOptions options_;
    FrameHandler on_frame_;
    Duration added_at_;
    Route& route_;
    DriftingClock clock_;
    Alarm alarm_;
    JobQueue jobs_;
    LoggedMatch* match_ = nullptr;
    VirtualClientLog log_;
    bool is_killed_ = false;
    std::map<ConnectionId, Wire*> wires_;
    Session session_;
};

}  // namespace instep
