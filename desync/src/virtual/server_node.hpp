#pragma once

#include <deque>
#include <map>
#include <optional>

#include <instep/desync/virtual_match.hpp>

#include "wire.hpp"

namespace instep {

/// A server with one match, on the virtual network. Its clock is the true one.
class ServerNode final : public Node, private LobbyHost, private MatchHost {
public:
    ServerNode(Scheduler& scheduler, const Rules& rules, const VirtualOptions& options, const AnyVirtualMatch& hooks);

    /// Destroys the match, which closes its connections.
    void shut_down() { match_.reset(); }

    /// Starts a connection from a client.
    [[nodiscard]] Wire& connect(Node& client, const Route& route);

    [[nodiscard]] Match* match() { return match_ ? &*match_ : nullptr; }
    [[nodiscard]] LocalTime now() const { return LocalTime{scheduler_.now()}; }
    [[nodiscard]] const VirtualServerLog& log() const { return log_; }

private:
    struct Connection {
        Wire* wire = nullptr;
        bool is_admitted = false;
    };

    void on_open(Wire& wire) override;
    void on_bytes(Wire& wire, ByteView bytes) override;
    void on_close(Wire& wire) override;
    void on_room() override { alarm_.set(scheduler_.now()); }
    void wake();
    void set_alarm();

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void run(Job job) override;
    void admit(ConnectionId connection, Admission admission, ByteView rest) override;
    void on_refusal(ConnectionId connection, const Refusal& refusal) override;
    void on_refusal(const ClientInfo& client, const Refusal& refusal) override;
    void on_start(const MatchHeader& header, ByteView snapshot) override;
    void on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) override;
    void on_desync(const DesyncNotice& notice, const std::shared_ptr<const DesyncReport>& report) override;

    Scheduler& scheduler_;
    const Rules& rules_;
    const AnyVirtualMatch& hooks_;
    MatchOptions options_;
    Rng link_seeds_;
    Alarm alarm_;
    VirtualServerLog log_;

    std::deque<Wire> wires_;
    std::map<ConnectionId, Connection> connections_;
    ConnectionId last_id_ = 0;
    Lobby lobby_;
    std::optional<Match> match_;
};

/// How long a job takes on either side.
inline constexpr Duration virtual_job_time = std::chrono::milliseconds{2};

}  // namespace instep
