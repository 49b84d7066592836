#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <instep/client/view.hpp>
#include <instep/common/detail/time.hpp>
#include <instep/common/handshake.hpp>
#include <instep/common/recording.hpp>
#include <instep/common/transport.hpp>
#include <instep/sim/detail/rules.hpp>

namespace instep {

struct SessionOptions {
    std::string match = "default";
    std::string name = "player";
    bool spectate = false;
    /// A client that has a password or a ticket joins only a server that proves that it knows them.
    std::string password;
    std::string ticket;
    /// `Session::secret` of an earlier run, to take its seat back if the match still keeps it.
    std::optional<Secret> earlier_secret;

    /// How many ticks the view may run ahead of the confirmed state. With 0, nothing is ever re-simulated: the view
    /// shows confirmed states at an even pace, and an input shows once it has been to the server and back.
    Tick prediction_window = 64;
    /// Whether stalls make the session open an extra lane: datagrams or, failing that, a second connection.
    bool second_lane = true;
    /// How long to keep trying after the connection is lost. It does not count while the server is only held up: while
    /// its machine keeps the connection and accepts new ones, but nothing answers.
    Duration reconnect_limit = default_reclaim_limit;

    /// Lets a bot with this seed play the seat.
    std::optional<std::uint64_t> bot;
    /// Corrupts the confirmed state once, on this tick or the first after it, to rehearse a desync.
    std::optional<Tick> inject_desync;

    /// Changes to the game's settings, for a match that this client creates. The server must allow them.
    std::vector<Setting> settings;
};

struct SessionStats {
    /// Inputs whose arrival the server has reported, and how many of them came after their turn was due.
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    /// How long the others waited at the server, in all.
    Duration slack{};
    /// Turns that arrived, and how many of them took over 33 ms longer than the fastest recent message.
    std::uint64_t turns = 0;
    std::uint64_t late_turns = 0;
    /// What the transport carried, over all lanes, with what encryption adds.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t resimulated_ticks = 0;
    Tick deepest_rollback = 0;
    std::uint64_t desyncs = 0;
    std::uint64_t snapshots = 0;
    /// Connections, plus one while datagrams flow.
    std::size_t lanes = 0;
    bool datagrams = false;
    Duration round_trip{};

    [[nodiscard]] Duration mean_slack() const {
        return inputs > late_inputs ? slack / static_cast<std::int64_t>(inputs - late_inputs) : Duration{};
    }
};

/// The world outside a session. No call may block or call back into the session, and arguments live only for the call.
class SessionHost : public Transport, public JobRunner {
public:
    /// Starts connecting to the server. Answer later with `Session::opened` or `Session::closed`, unless the session
    /// closes the connection first.
    virtual void open(ConnectionId connection) = 0;

    /// The server has accepted this connection, so later ones should go to the same address first.
    virtual void on_accepted(ConnectionId /*connection*/) {}
    /// Whether the connection went to another address than the last accepted one. Its refusal is then not final, since
    /// one name can stand for several servers.
    [[nodiscard]] virtual bool may_be_another_server(ConnectionId /*connection*/) const { return false; }

    /// Whether `send_datagram` works. If not, a lossy link gets a second connection.
    [[nodiscard]] virtual bool carries_datagrams() const { return false; }
    /// To the address and port of the last accepted connection. It may be lost.
    virtual void send_datagram(ByteView /*datagram*/) {}

    /// The first snapshot is loaded: that of `tick`.
    virtual void on_join(const Welcome& /*welcome*/, Tick /*tick*/) {}
    /// A sealed turn was simulated, and the hash matches the server's.
    virtual void on_tick(const AnySimulation& /*confirmed*/, std::uint64_t /*hash*/) {}
    virtual void on_desync(const DesyncNotice& /*notice*/) {}
};

/// One client's part in one match, without I/O. It connects, reconnects and repairs itself.
/// Use it from one thread at a time, with times that never decrease, and ask for `next_deadline` again after each
/// call. Nothing that the server sends makes a call throw.
class Session {
public:
    /// `rules` and `host` must outlive the session. It connects at the first `advance`. Throws `Error` for bad options.
    Session(const Rules& rules, const SessionOptions& options, SessionHost& host);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    void opened(ConnectionId connection, LocalTime now);
    /// Any slice of a connection's bytes, with the time at which it arrived. This only parses; `advance` simulates.
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    /// Likewise for a whole datagram. One that is not authentic is ignored.
    void receive_datagram(ByteView datagram, LocalTime now);
    /// The connection ended or could not be made. `cause` is a line for the user.
    void closed(ConnectionId connection, const std::string& cause, LocalTime now);

    /// Sends what is due and simulates a few sealed turns. Call it at `next_deadline`, which may be past, and when a
    /// connection that took less than it was offered has room again.
    void advance(LocalTime now);
    /// `never` once the status is final.
    [[nodiscard]] LocalTime next_deadline() const;

    /// Gives the player's encoded input, as often as it likes: submissions within a tick are merged, and one that the
    /// game declines to merge waits for the next tick. Each reaches the match exactly once, unless the result is false:
    /// the match is not running for this seat, or too many are waiting. That is 1,024, or less than a second's worth
    /// while the match is not moving. Throws `Error` for an input that is not valid.
    bool submit(ByteView input);
    /// Sends what was submitted, gives up the seat and closes.
    void leave();

    /// Predicts up to the present. The states and lists in the view change only in `update`, so they may be read while
    /// another thread makes the other calls.
    [[nodiscard]] AnyView update(LocalTime now);

    [[nodiscard]] Status status() const;
    /// For a final status, why.
    [[nodiscard]] std::string_view message() const;
    /// Set when the status is `refused`.
    [[nodiscard]] std::optional<Reason> refusal() const;
    /// Set once this client has played the match's last tick.
    [[nodiscard]] std::optional<EndCause> end_cause() const;
    /// The server's, encoded. Set when the cause is `result`.
    [[nodiscard]] const std::optional<Bytes>& result() const;
    /// Empty until the server has sent it.
    [[nodiscard]] const std::optional<Welcome>& welcome() const;
    [[nodiscard]] const Secret& secret() const;
    [[nodiscard]] SessionStats stats() const;

    /// The state after the last sealed turn that was simulated. Null until the first snapshot.
    [[nodiscard]] const AnySimulation* confirmed() const;
    [[nodiscard]] std::uint64_t confirmed_hash() const;
    /// The estimate of the server's match time. Empty until the match has started, and for a moment after the server
    /// restarts. It decreases only when the match is paused, or a server that was held up skips the time that it lost.
    [[nodiscard]] std::optional<MatchTime> match_time(LocalTime now);

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace instep
