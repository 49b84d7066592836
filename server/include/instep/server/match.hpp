#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/common/handshake.hpp>
#include <instep/common/recording.hpp>
#include <instep/common/transport.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/detail/turn.hpp>

namespace instep {

struct MatchOptions {
    std::string name;
    std::uint64_t seed = 0;
    /// The game's own default if empty, as are the settings.
    std::optional<int> tick_rate;
    std::optional<Bytes> settings;
    /// The match starts once this many players are connected.
    std::size_t players = 1;
    /// If set, ticks fall due this long after each whole tick of the local clock. A host varies it to keep its matches
    /// from ticking at the same instant.
    std::optional<Duration> tick_phase;
    /// The last tick, if the game does not end first.
    std::optional<Tick> ticks;
    Duration spectator_delay{};
    /// How long a dropped player's seat, or a spectator's place, is kept.
    Duration reclaim_limit = default_reclaim_limit;
    /// A client that leaves more than this unacknowledged, apart from a snapshot, is dropped.
    std::size_t max_queue_bytes = std::size_t{1} << 20U;
    /// A further player is refused. The game's `max_players` if empty, and never more than that.
    std::optional<std::size_t> max_players;
    /// If set, the match goes on from here, with its seed, tick rate, settings and tick numbers. Each saved seat is
    /// kept for the player with the same ticket id or, if it had none, the same name.
    std::shared_ptr<const SavedMatch> saved;
    /// What a client with other content is told that it needs.
    std::string content_name;
    /// For debugging: the match pauses while a connected client sends nothing, as at a breakpoint.
    bool pause_for_silence = false;
};

/// Throws `Error` for options that no match of this game can have.
void check_match_options(const Rules& rules, const MatchOptions& options);

class Journal;
class SecureChannel;

/// A connection that has passed the lobby.
struct Admission {
    Hello hello;
    /// The hello's name, or what a ticket says. Someone with the `id` of a seated player takes that seat over.
    Identity identity;
    /// As given to `Lobby::opened`.
    std::string origin;
    /// The connection's keys. Only a lobby makes them.
    std::shared_ptr<SecureChannel> channel;
    /// A host that carries datagrams sets this to the connection's `Address::host`. The connection has proved that the
    /// client is there, so datagrams are taken from that host alone, and sent to no other.
    std::string datagram_host;
    /// A host may set this, to give a player one seat or none.
    std::optional<Seat> seat;

    /// What to send before closing the connection, in place of giving it to a match.
    [[nodiscard]] Bytes last_words(const Refusal& refusal) const;
};

/// For a hello that names a link, whether it is the match or the secret that is unknown. Such a hello has shown no
/// password or ticket, so it must not learn which.
[[nodiscard]] inline Refusal seat_lost_refusal() {
    return {Reason::seat_lost, "the seat is no longer kept for this client"};
}

struct ClientInfo {
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::string name;
    std::string build;
    bool connected = true;
    /// As the client reports it.
    Duration round_trip{};
    std::string origin;
    /// From the join ticket, or empty.
    std::string id;
    /// From 1, in order of joining. No two clients of a match ever have the same.
    std::uint64_t number = 0;
};

/// A match goes through these in order, and may pass over `running`.
enum class MatchPhase : std::uint8_t {
    waiting,  ///< For enough players.
    running,
    ended,  ///< No more turns are sealed, but some clients are still being sent the last ones.
    over    ///< Every connection is closed.
};

/// Counts run from the creation of the match.
struct MatchStatus {
    MatchPhase phase = MatchPhase::waiting;
    Tick tick = 0;
    std::uint64_t hash = 0;
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t desyncs = 0;
    /// How much time a server that was held up has skipped.
    Duration skipped{};
    /// Set from the phase `ended` on.
    std::optional<MatchEnding> ending;
    /// Encoded as `GameInfo::result` describes, if the game ended the match.
    std::optional<Bytes> result;
    bool is_paused = false;
};

/// Is told what happens in a match. No call may block or call back into the match, and arguments live only for the
/// call.
class MatchObserver {
public:
    virtual ~MatchObserver() = default;

    /// Turns begin, from this state: that of tick 0, unless the match was saved or has outlived a server.
    virtual void on_start(const MatchHeader& /*header*/, ByteView /*snapshot*/) {}
    /// The game is about to step with this turn.
    virtual void on_seal(Tick /*tick*/, ByteView /*turn*/) {}
    /// A turn was sealed and led to this state. It is written to the clients by the next `flush`. For a game with an
    /// `External`, the snapshot is empty on all but one tick in ten seconds.
    virtual void on_turn(Tick /*tick*/, ByteView /*turn*/, std::uint64_t /*hash*/, ByteView /*snapshot*/) {}
    /// No turn follows. `snapshot` is the last good state.
    virtual void on_end(const MatchStatus& /*status*/, ByteView /*snapshot*/) {}

    /// `silent` is the client that a match with `pause_for_silence` waits for, or null.
    virtual void on_pause(bool /*is_paused*/, const ClientInfo* /*silent*/) {}

    virtual void on_join(const ClientInfo& /*client*/) {}
    /// The client's connection was lost or, if `client.connected`, is back.
    virtual void on_presence(const ClientInfo& /*client*/) {}
    /// The client is gone for good, by its own choice or not.
    virtual void on_leave(const ClientInfo& /*client*/) {}
    /// A newcomer was turned away or a client was dropped, and was told this.
    virtual void on_refusal(const ClientInfo& /*client*/, const Refusal& /*refusal*/) {}
    /// A client has shown a state that differs from the server's, or the server's own state does not load.
    /// `report` is null if there is nothing to store, and `notice.note` then says why.
    virtual void on_desync(const ClientInfo& /*client*/, const DesyncNotice& /*notice*/,
                           const std::shared_ptr<const DesyncReport>& /*report*/) {}
    /// A client claimed a desync and showed no state for it. It was repaired, but the claim does not count.
    virtual void on_unconfirmed_desync(const ClientInfo& /*client*/, const DesyncNotice& /*notice*/) {}
};

/// What carries a match's datagrams. It is used only for an admission with a `datagram_host`. Neither call may block or
/// call back into the match.
class DatagramTransport {
public:
    virtual ~DatagramTransport() = default;

    /// Whether this match wants the datagrams whose `datagram_id` is `id`.
    virtual void route_datagrams(DatagramId /*id*/, bool /*is_wanted*/) {}
    /// It may be lost.
    virtual void send_datagram(const Address& /*to*/, ByteView /*datagram*/) {}
};

/// What a match needs of the world outside it.
class MatchHost : public Transport, public DatagramTransport, public JobRunner, public MatchObserver {
public:
    /// Where the match notes what it needs to outlive the process. Only Instep's own hosts have one.
    [[nodiscard]] virtual Journal* journal() { return nullptr; }
};

/// One match on the server, without I/O: it seals turns on its own clock and never waits for a client.
/// Use it from one thread at a time, with times that never decrease. When `next_deadline` comes, call `advance` and
/// then `flush`. Nothing that a client sends makes a call throw.
class Match {
public:
    /// `rules` must outlive the match and its jobs. `host` must outlive the match, which closes its connections as it
    /// goes. Throws `Error` for bad options.
    Match(const Rules& rules, MatchOptions options, MatchHost& host, LocalTime now);
    /// Tells `observer` what happens, in place of `host`.
    Match(const Rules& rules, MatchOptions options, MatchHost& host, MatchObserver& observer, LocalTime now);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;
    ~Match();

    /// Takes the connection over, or refuses and closes it.
    void admit(ConnectionId connection, const Admission& admission, LocalTime now);
    /// Any slice of a connection's bytes, with the time at which it arrived. That may be before the time of other
    /// calls. Neither this nor `closed` changes the deadline.
    void receive(ConnectionId connection, ByteView bytes, LocalTime arrived);
    void closed(ConnectionId connection);
    /// Likewise for a whole datagram. One that is not authentic is ignored.
    void receive_datagram(const Address& from, ByteView datagram, LocalTime arrived);

    /// Seals and simulates the turn that is due, if any, and enforces the time limits.
    void advance(LocalTime now);
    /// Stamps and sends what is new. It is apart from `advance` so that `now` can be read after the game's step.
    /// Call it also when a connection that took less than it was offered has room again.
    void flush(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

    /// Puts an encoded command in the next turn. Throws `Error` if the game refuses it, if it is over 8 KiB, if 32 KiB
    /// of them are waiting, or if the match has ended.
    void send_command(ByteView command);
    /// Tells the client with this `ClientInfo::number` why, and gives up its seat. Throws `Error` if it is not there.
    void kick(std::uint64_t client, const std::string& reason);
    /// A paused match seals no turn, and none of its clients times out.
    void set_paused(bool is_paused);
    /// At the next `advance`, with the cause `stopped`.
    void end();
    /// The last tick. Throws `Error` if the game has failed.
    [[nodiscard]] SavedMatch save() const;

    /// Seals no turn before `time`, for a host that has more matches than it can run. The match falls behind its clock,
    /// and skips what it has lost.
    void hold_until(LocalTime time);
    /// Seats nobody new, and ends the match at the game's next break or at `deadline`. Delayed spectators then stop
    /// where they are.
    void drain(LocalTime deadline);
    [[nodiscard]] bool is_over() const { return status().phase == MatchPhase::over; }

    [[nodiscard]] const MatchHeader& header() const;
    [[nodiscard]] const MatchStatus& status() const;
    /// Those with a reserved seat included.
    [[nodiscard]] std::vector<ClientInfo> clients() const;
    /// Of those same clients.
    [[nodiscard]] std::vector<Secret> secrets() const;
    [[nodiscard]] const AnySimulation& simulation() const;
    /// Zero until the match starts.
    [[nodiscard]] MatchTime match_time(LocalTime now) const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace instep
