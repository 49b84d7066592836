#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/common/messages.hpp>
#include <instep/common/recording.hpp>
#include <instep/common/time.hpp>
#include <instep/common/transport.hpp>
#include <instep/sim/rules.hpp>
#include <instep/sim/turn.hpp>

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
};

/// A connection that has passed the lobby.
struct Admission {
    Hello hello;
    /// The hello's name, or what a ticket says. Someone with the `id` of a seated player takes that seat over.
    Identity identity;
};

struct ClientInfo {
    /// Empty for a spectator.
    std::optional<Seat> seat;
    std::string name;
    std::string build;
    bool connected = true;
    /// As the client reports it.
    Duration round_trip{};
};

/// Counts run from the creation of the match.
struct MatchStatus {
    bool started = false;
    Tick tick = 0;
    std::uint64_t hash = 0;
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t desyncs = 0;
    /// How far an overloaded server has moved the epoch.
    Duration slipped{};
    /// Why no more turns will be sealed; empty until then.
    std::string ending;
    /// Whether that is because the game threw.
    bool failed = false;
    /// Encoded as `GameInfo::result` describes, if the game ended the match.
    std::optional<Bytes> result;
};

/// The world outside a match. No call may block or call back into the match, and arguments live only for the call.
class MatchHost : public Transport, public JobRunner {
public:
    /// Turns begin, from this state at tick 0.
    virtual void on_start(const MatchHeader& /*header*/, ByteView /*snapshot*/) {}
    /// A turn was sealed and led to this state. It is written to the clients by the next `flush`.
    virtual void on_turn(Tick /*tick*/, ByteView /*turn*/, std::uint64_t /*hash*/, ByteView /*snapshot*/) {}
    /// The last turn was sealed. The match goes on delivering until it `is_over`.
    virtual void on_end(const MatchStatus& /*status*/) {}

    virtual void on_join(const ClientInfo& /*client*/) {}
    /// The client's connection was lost or, if `client.connected`, is back.
    virtual void on_presence(const ClientInfo& /*client*/) {}
    /// The client is gone for good, by its own choice or not.
    virtual void on_leave(const ClientInfo& /*client*/) {}
    /// A newcomer was turned away or a client was dropped, and was told this.
    virtual void on_refusal(const ClientInfo& /*client*/, const Refusal& /*refusal*/) {}
    /// `report` is null if there is nothing to store, and `notice.note` then says why.
    virtual void on_desync(const DesyncNotice& /*notice*/, const std::shared_ptr<const DesyncReport>& /*report*/) {}
};

/// One match on the server, without I/O: it seals turns on its own clock and never waits for a client.
/// Use it from one thread at a time, with times that never decrease. When `next_deadline` comes, call `advance` and
/// then `flush`. Nothing that a client sends makes a call throw.
class Match {
public:
    /// `rules` must outlive the match and its jobs. `host` must outlive the match, which closes its connections as it
    /// goes. Throws `Error` for bad options.
    Match(const Rules& rules, MatchOptions options, MatchHost& host, LocalTime now);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;
    ~Match();

    /// Takes the connection over, or refuses and closes it.
    void admit(ConnectionId connection, const Admission& admission, LocalTime now);
    /// Any slice of a connection's bytes, with the time at which it arrived. That may be before the time of other
    /// calls. Neither this nor `closed` changes the deadline.
    void receive(ConnectionId connection, ByteView bytes, LocalTime arrived);
    void closed(ConnectionId connection);

    /// Optional. Warms the cache, for a host that is about to `receive` from every connection.
    void prefetch() const;

    /// Seals and simulates the turn that is due, if any, and enforces the time limits.
    void advance(LocalTime now);
    /// Stamps and sends what is new. It is apart from `advance` so that `now` can be read after the game's step.
    /// Call it also when a connection that took less than it was offered has room again.
    void flush(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

    /// Seats nobody new, and ends the match at the game's next break or at `deadline`.
    void drain(LocalTime deadline);
    /// It has ended and closed every connection.
    [[nodiscard]] bool is_over() const;

    [[nodiscard]] const MatchHeader& header() const;
    [[nodiscard]] const MatchStatus& status() const;
    /// Those with a reserved seat included.
    [[nodiscard]] std::vector<ClientInfo> clients() const;
    [[nodiscard]] const AnySimulation& simulation() const;
    /// Zero until the match starts.
    [[nodiscard]] MatchTime match_time(LocalTime now) const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace instep
