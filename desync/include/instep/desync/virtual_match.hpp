#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <instep/client/session.hpp>
#include <instep/desync/detail/link_profile.hpp>
#include <instep/server/lobby.hpp>
#include <instep/server/match.hpp>
#include <instep/sim/game_rules.hpp>

namespace instep {

struct VirtualOptions {
    /// Of the match, the links, the clocks and the bots.
    std::uint64_t seed = 1;
    /// How many clients are there from the start. The match waits for them all.
    std::size_t clients = 2;
    LinkProfile link = links::lan;
    /// Whether bots play those clients.
    bool bots = true;
    /// How often those clients take a view. With 0 they never predict.
    int frames_per_second = 0;
    /// Delivers bytes in random slices, as TCP may.
    bool split_reads = false;
    /// Its `seed` is ignored, and its `players` is at least `clients`.
    MatchOptions match;
    LobbyOptions lobby;
    /// For the clients that are there from the start.
    SessionOptions session;
    /// How long a job takes, such as compressing a snapshot. On each machine it waits for the jobs before it.
    Duration job_time = std::chrono::milliseconds{2};
    /// Likewise for the server's re-simulations and comparisons, which have a queue of their own.
    Duration slow_job_time = std::chrono::milliseconds{2};
    /// Gives the server a state folder in memory, which `restart_server` needs.
    bool keeps_state = false;
};

struct VirtualClientOptions {
    SessionOptions session;
    /// The match's if empty.
    std::optional<LinkProfile> link;
    /// Another build of the game, if not null.
    std::shared_ptr<const Rules> rules;
    int frames_per_second = 0;
    /// What simulating one sealed turn costs this machine.
    Duration step_cost{};
    /// Its timers fire only at multiples of this.
    Duration timer_step{};
    /// Its clock's first reading, and its speed against the server's. If empty, random and within 100 ppm of 1.
    std::optional<LocalTime> clock_start;
    std::optional<double> clock_speed;
    /// Sees each slice of a connection's bytes that reaches the session, with the time on its clock.
    std::function<void(ByteView bytes, LocalTime now)> tap;
};

struct ClockSample {
    /// Since the client was added.
    Duration age{};
    /// Its match time minus the server's.
    Duration error{};
};

struct VirtualClientLog {
    std::vector<DesyncNotice> desyncs;
    /// Ticks whose whole 64-bit hash was compared with the server's, and how many of those differed.
    Tick ticks_checked = 0;
    Tick ticks_wrong = 0;
    /// Ten a second.
    std::vector<ClockSample> clock;

    /// The 99th percentile of the size of the error, among samples at least this old. Empty if there are none.
    [[nodiscard]] std::optional<Duration> clock_error_p99(Duration from_age) const;
};

struct VirtualServerLog {
    /// By tick. Those before a saved match's first are 0.
    std::vector<std::uint64_t> hashes;
    std::vector<Refusal> refusals;
    std::vector<DesyncNotice> desyncs;
    std::vector<std::shared_ptr<const DesyncReport>> reports;
    std::vector<DesyncNotice> unconfirmed_desyncs;
};

/// A server and its clients in one thread, on simulated links and clocks. They are the cores that the real programs
/// run, and one seed gives one outcome. Clients are numbered in the order they were added, which need not be the order
/// of their seats. A client whose `session.match` is another name gets another match of the same server.
class AnyVirtualMatch {
public:
    AnyVirtualMatch(std::shared_ptr<const Rules> rules, const VirtualOptions& options);
    AnyVirtualMatch(const AnyVirtualMatch&) = delete;
    AnyVirtualMatch& operator=(const AnyVirtualMatch&) = delete;
    ~AnyVirtualMatch();

    std::size_t add_client(const VirtualClientOptions& options);

    void run_for(Duration duration);
    /// Runs until `done`, which is asked every millisecond. False if `limit` passes first.
    bool run_until(const std::function<bool()>& done, Duration limit);
    /// Runs until every match is over and every client that still runs has a final status. False if `limit` passes
    /// first.
    bool run_to_end(Duration limit);
    [[nodiscard]] Duration now() const;

    /// The client's link silently carries nothing for a while. TCP then retransmits, later the longer the cut was.
    void cut(std::size_t client, Duration duration);
    /// Breaks the oldest of the client's connections, and what is in flight on it.
    void reset_connection(std::size_t client);
    /// A NAT gives the client's datagrams another port, and drops those sent to the old one.
    void change_port(std::size_t client);
    void set_round_trip(std::size_t client, Duration round_trip);
    /// The client's process does not run for a while.
    void freeze(std::size_t client, Duration duration);
    /// The client's machine sleeps, link and all. Its clock counts that time, as on Windows, or not, as on Linux.
    void suspend(std::size_t client, Duration duration, bool clock_counts);
    void jump_clock(std::size_t client, Duration forwards);
    void set_clock_speed(std::size_t client, double speed);
    /// The client's process dies, and its system closes the connections.
    void kill(std::size_t client);
    /// The server's process does not run for a while.
    void freeze_server(Duration duration);
    /// The server's process dies, perhaps in the middle of a write, and another goes on from its state folder.
    void restart_server(Duration downtime, bool loses_power = false);
    void drain(Duration grace);
    /// The first match, to send commands to, to pause and so on. Throws as `match` does.
    [[nodiscard]] Match& control();

    [[nodiscard]] std::size_t client_count() const;
    [[nodiscard]] Session& client(std::size_t client);
    [[nodiscard]] AnyView update(std::size_t client);
    /// The client's match time minus the server's. Empty until it has one.
    [[nodiscard]] std::optional<Duration> clock_error(std::size_t client);
    [[nodiscard]] const VirtualClientLog& client_log(std::size_t client) const;

    /// The first match. Throws `Error` until a player has got through the lobby.
    [[nodiscard]] const Match& match() const;
    [[nodiscard]] const VirtualServerLog& server_log() const;
    /// The same for the match that a client is in. These throw `Error` until the server has accepted it.
    [[nodiscard]] const Match& match_of(std::size_t client) const;
    [[nodiscard]] const VirtualServerLog& server_log_of(std::size_t client) const;

    /// As those of `MatchObserver`, for the first match.
    std::function<void(const MatchHeader& header, ByteView snapshot)> on_start;
    std::function<void(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot)> on_turn;
    /// For each frame of a client that has a frame rate.
    std::function<void(std::size_t client, const AnyView& view)> on_frame;

private:
    struct World;
    std::unique_ptr<World> world_;
};

/// `AnyVirtualMatch` with the game's own types.
template <class G>
class VirtualMatch : public AnyVirtualMatch {
public:
    explicit VirtualMatch(const VirtualOptions& options = {}) : AnyVirtualMatch{make_rules<G>(), options} {}

    [[nodiscard]] const Simulation<G>& server() const {
        return static_cast<const Simulation<G>&>(match().simulation());
    }
    /// The client must run the rules of `G`.
    [[nodiscard]] View<G> view(std::size_t index) { return View<G>{update(index)}; }
    bool submit(std::size_t index, const typename G::Input& input) { return client(index).submit(encode(input)); }
    /// Into the first match.
    void send(const CommandOf<G>& command) { control().send_command(encode(command)); }
};

}  // namespace instep
