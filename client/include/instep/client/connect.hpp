#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <instep/client/session.hpp>
#include <instep/client/view.hpp>
#include <instep/sim/game_rules.hpp>

/// The entry header of `instep::client`. `connect` takes `ConnectOptions` and gives a `Client`. Each frame, submit the
/// player's input to it and draw the `View` that it returns.
namespace instep {

/// `instep/seats` in the user's own state folder: under `%LOCALAPPDATA%` on Windows, and elsewhere under
/// `$XDG_STATE_HOME` or `~/.local/state`. Empty if the environment names none.
[[nodiscard]] std::filesystem::path default_seat_folder();

/// Where a client stands at one instant.
struct ClientReport {
    Status status = Status::connecting;
    /// For a final status, why.
    std::string message;
    /// Set when the status is `refused`.
    std::optional<Reason> refusal;
    /// Empty until the server has sent it.
    std::optional<Welcome> welcome;
    /// The last confirmed tick, and its hash.
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// The server's, once the game has ended the match: `decode<ResultOf<G>>(*result)`.
    std::optional<Bytes> result;
    SessionStats stats;
    /// The instant, and the estimate of the server's match time at it; that is empty until the match starts.
    LocalTime time;
    std::optional<MatchTime> match_time;
    /// Why the match ended, once this client has played its last tick.
    std::optional<EndCause> end_cause;
};

/// Each is optional, and runs on the client's own thread. None may block or call the client.
struct ClientListener {
    /// The first snapshot is loaded: that of `tick`.
    std::function<void(const Welcome& welcome, Tick tick)> on_join;
    /// Once a second from then on.
    std::function<void(const ClientReport& report)> on_stats;
    std::function<void(const DesyncNotice& notice)> on_desync;
    /// The status has become final.
    std::function<void(const ClientReport& report)> on_end;
};

struct ConnectOptions {
    /// "host", "host:7777" or "[::1]:7777". A name's addresses are raced, the last good one first.
    std::string address = "localhost";
    /// The match, the player's name, a password, prediction and so on.
    SessionOptions session;
    /// Leaves by itself this many ticks after joining.
    std::optional<Tick> leave_after;
    /// Where the seat's secret is kept, so that a client that crashed gets its seat back when it next connects to the
    /// same address and match under the same name. Empty keeps nothing.
    std::filesystem::path seat_folder = default_seat_folder();
    ClientListener listener;
};

/// A session over TCP, on a thread of its own: it stays in the match, and in sync, however long its owner is busy.
/// Use it from one thread at a time. `Client` adds the game's types.
///
/// Network trouble is never an exception, but a status. What a listener throws ends the connection, and comes out of
/// `update`, `wait` and `leave`.
class AnyClient {
public:
    /// Returns at once. Throws `Error` for a malformed address or a bad option.
    AnyClient(std::shared_ptr<const Rules> rules, ConnectOptions options);
    AnyClient(AnyClient&& other) noexcept;
    AnyClient& operator=(AnyClient&& other) noexcept;
    /// Leaves the match.
    ~AnyClient();

    /// See `Session::submit`.
    bool submit_encoded(ByteView input);
    /// See `Session::update`.
    [[nodiscard]] AnyView update_any();

    [[nodiscard]] ClientReport report();
    /// Blocks until the status is final and the connection has closed.
    ClientReport wait();
    /// Whether that has happened within `limit`.
    [[nodiscard]] bool wait_for(Duration limit);
    /// Sends what was submitted, gives up the seat and waits: for a round trip, or 2 s if the server is unreachable.
    ClientReport leave();

private:
    class Thread;
    std::unique_ptr<Thread> thread_;
};

template <class G>
class Client : public AnyClient {
public:
    /// `rules` must be those of `G`.
    using AnyClient::AnyClient;

    /// Gives the player's input, typically once a frame. Submissions within a tick are merged, and each reaches the
    /// match exactly once, unless the result is false: the match is not running for this seat, or too many wait.
    /// Throws `Error` for one that encodes to more than `max_input_bytes`.
    bool submit(const typename G::Input& input) {
        encode(input, encoded_);
        return submit_encoded(encoded_);
    }

    /// What to draw now. The view is valid, and unchanged, until the next `update` or the end of the client.
    [[nodiscard]] View<G> update() { return View<G>{update_any()}; }

private:
    Bytes encoded_;
};

/// Joins a match of `G`. It returns at once, and each view's `status` tells how the connection is doing.
template <class G>
[[nodiscard]] Client<G> connect(ConnectOptions options = {}) {
    return Client<G>{make_rules<G>(), std::move(options)};
}

/// The same with content other than `G::load_content()`, such as a map that the player chose.
template <class G>
[[nodiscard]] Client<G> connect(ConnectOptions options, ContentOf<G> content) {
    return Client<G>{std::make_shared<const GameRules<G>>(std::move(content)), std::move(options)};
}

}  // namespace instep
