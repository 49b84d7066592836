#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <instep/desync/virtual_match.hpp>

#include "job_queue.hpp"
#include "lobby/match_directory.hpp"
#include "logged_match.hpp"
#include "wire.hpp"

namespace instep {

/// A server on the virtual network. Its clock is the true one.
class ServerNode final : public Node, private LobbyHost, private MatchHost {
public:
    ServerNode(Scheduler& scheduler, const Rules& rules, const VirtualOptions& options, const AnyVirtualMatch& hooks);

    /// Destroys the matches, which close their connections.
    void shut_down();

    /// As `AnyVirtualMatch::restart_server`.
    void restart(Duration downtime, bool loses_power);

    /// Gives a new client its address. The route lasts as long as the server.
    [[nodiscard]] Route& add_route(Node& client, const LinkProfile& link);
    /// Starts a connection from a client.
    [[nodiscard]] Wire& connect(Node& client, const Route& route);

    /// In the order created.
    [[nodiscard]] const std::vector<std::shared_ptr<LoggedMatch>>& matches() const { return matches_; }
    /// The one that a client with this secret was last sent to, or null.
    [[nodiscard]] LoggedMatch* match_of(const Secret& secret) const;
    /// That of the first match, with the refusals that no match gave.
    [[nodiscard]] const VirtualServerLog& log() const { return logs_.front(); }
    [[nodiscard]] LocalTime now() const { return LocalTime{scheduler_.now()}; }

private:
    struct Connection {
        Wire* wire = nullptr;
        /// Null during the handshake.
        Match* match = nullptr;
    };

    void on_open(Wire& wire) override;
    void on_bytes(Wire& wire, ByteView bytes) override;
    void on_close(Wire& wire) override;
    void on_room() override { alarm_.set(scheduler_.now()); }
    void on_datagram(const Address& client, ByteView datagram) override;
    void come_back();
    void wake();
    void set_alarm();

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void send_datagram(const Address& to, ByteView datagram) override;
    void run(Job job) override { quick_jobs_.run(std::move(job)); }
    void run_slow(Job job) override { slow_jobs_.run(std::move(job)); }
    void admit(ConnectionId connection, Admission admission, ByteView rest) override;
    void on_refusal(ConnectionId connection, const Refusal& refusal) override;
    [[nodiscard]] DescribedValue described_content() const override { return rules_.described_content(); }
    using MatchHost::on_refusal;
    [[nodiscard]] std::shared_ptr<LoggedMatch> create_match(const std::string& name);

    Scheduler& scheduler_;
    const Rules& rules_;
    const AnyVirtualMatch& hooks_;
    MatchOptions options_;
    Rng link_seeds_;
    Rng route_seeds_;
    Rng crashes_;
    bool keeps_state_;
    Alarm alarm_;
    Alarm restarted_;
    JobQueue quick_jobs_;
    JobQueue slow_jobs_;
    std::deque<VirtualServerLog> logs_{1};

    /// By host.
    std::map<std::string, Route> routes_;
    std::deque<Wire> wires_;
    std::map<ConnectionId, Connection> connections_;
    ConnectionId last_id_ = 0;
    LobbyOptions lobby_options_;
    /// Empty while the process is down.
    std::optional<Lobby> lobby_;
    MatchDirectory<LoggedMatch> directory_;
    std::vector<std::shared_ptr<LoggedMatch>> matches_;
    std::map<Secret, LoggedMatch*> match_by_secret_;
};

}  // namespace instep
