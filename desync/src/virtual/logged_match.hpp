#pragma once

#include <memory>
#include <optional>

#include <instep/desync/virtual_match.hpp>

#include "virtual_disk.hpp"

namespace instep {

/// One match of the virtual server, and the log of what it did. It is kept after it is over.
class LoggedMatch final : MatchHost {
public:
    /// `server` carries its bytes and runs its jobs. `disk` and `hooks` may be null.
    LoggedMatch(const Rules& rules, MatchOptions options, MatchHost& server, std::unique_ptr<VirtualDisk> disk,
                VirtualServerLog& log, const AnyVirtualMatch* hooks, LocalTime now);

    [[nodiscard]] Match& match() { return *match_; }
    [[nodiscard]] const VirtualServerLog& log() const { return log_; }
    [[nodiscard]] bool has_ended() const { return match_->status().ending.has_value(); }
    [[nodiscard]] bool knows(const Secret& secret) const;

    /// The process dies, perhaps in the middle of the next tick. Until `recover`, the match may only be looked at.
    void crash(bool loses_power, Rng& rng, LocalTime now);
    void recover(LocalTime now);

private:
    void note_hash(Tick tick, std::uint64_t hash);

    std::size_t send(ConnectionId connection, ByteView bytes) override { return server_.send(connection, bytes); }
    void close(ConnectionId connection) override { server_.close(connection); }
    void send_datagram(const Address& to, ByteView datagram) override { server_.send_datagram(to, datagram); }
    void run(Job job) override { server_.run(std::move(job)); }
    void run_slow(Job job) override { server_.run_slow(std::move(job)); }
    [[nodiscard]] Journal* journal() override { return journal_ ? &*journal_ : nullptr; }

    void on_start(const MatchHeader& header, ByteView snapshot) override;
    void on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) override;
    void on_refusal(const ClientInfo& client, const Refusal& refusal) override;
    void on_desync(const ClientInfo& client, const DesyncNotice& notice,
                   const std::shared_ptr<const DesyncReport>& report) override;
    void on_unconfirmed_desync(const ClientInfo& client, const DesyncNotice& notice) override;

    const Rules& rules_;
    MatchOptions options_;
    MatchHost& server_;
    VirtualServerLog& log_;
    const AnyVirtualMatch* hooks_;
    std::unique_ptr<VirtualDisk> disk_;
    std::optional<Journal> journal_;
    std::optional<Match> match_;
    bool has_started_ = false;
    bool needs_recovery_ = false;
};

}  // namespace instep
