#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <instep/common/recording.hpp>

#include "load.hpp"
#include "lockstep/bot.hpp"
#include "net/tcp.hpp"
#include "protocol/client_handshake.hpp"
#include "protocol/messages.hpp"
#include "protocol/tick_messages.hpp"
#include "protocol/transfer.hpp"
#include "shared_match.hpp"

namespace instep {

/// What a run's clients have in common.
struct LoadContext {
    const Rules& rules;
    const LoadOptions& options;
    Strand strand;
    LoadResult result;
    std::size_t active = 0;
};

/// The least client that a server cannot tell from a real one: no clock and no prediction. It answers
/// each turn with an input for two ticks later or, as a spectator, with a pulse.
class LoadClient final : Transport {
public:
    LoadClient(LoadContext& context, std::shared_ptr<SharedMatch> match, std::uint64_t seed, bool spectates);
    ~LoadClient() override;

    /// Gives up the seat. Destroying a client without this looks like a crash to the server.
    void leave();
    /// Fails if the server has been silent for too long.
    void check_silence(LocalTime now);

private:
    void dial();
    void lose_connection(const std::string& reason);
    void greet(TcpConnection connection);
    void receive(ByteView bytes, LocalTime now);
    void read_handshake(ByteView bytes, LocalTime now);
    void handle(const Frame& frame);
    void handle(const Message& message);
    void handle_turn(const TurnUpdate& update);
    void handle_chunk(ByteView chunk);
    void send_input();
    void fail(const std::string& reason);
    void stop();

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId /*connection*/) override {}

    LoadContext& context_;
    std::shared_ptr<SharedMatch> match_;
    Bot bot_;
    std::optional<TcpDialer> dialer_;
    TcpConnection connection_;
    LocalTime last_heard_;
    bool spectates_;
    bool is_active_ = true;

    Hello hello_;
    Credentials credentials_;
    Timer redial_{context_.strand, [this] { dial(); }};
    std::optional<ClientHandshake> handshake_;
    std::optional<Link> link_;
    std::optional<ServerPulseCodec> down_;
    ClientPulseCodec up_;
    ServerPulse pulse_;
    Seat seat_ = 0;
    Tick tick_ = 0;
    Tick skipped_ = 0;
    Bytes input_;

    StateReceiver snapshot_;
    /// Set while this client's snapshot is needed: the turns that came meanwhile.
    std::optional<std::vector<SealedTurn>> held_turns_;
};

}  // namespace instep
