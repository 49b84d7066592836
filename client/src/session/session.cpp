#include <instep/client/session.hpp>

#include <algorithm>
#include <exception>
#include <utility>

#include "connector.hpp"
#include "match_client.hpp"

namespace instep {
namespace {

/// Bytes that are read this long after the session's deadline waited for this process, not for the network.
constexpr std::chrono::milliseconds max_wake_up{10};

std::string_view phrase_for(Status status) {
    switch (status) {
        case Status::connecting: return "connecting";
        case Status::waiting: return "waiting for players";
        case Status::loading: return "loading the match";
        case Status::paused: return "paused";
        case Status::reconnecting: return "reconnecting";
        default: return {};
    }
}

}  // namespace

/// Joins the connections to the match, and ends both together.
class Session::Core {
public:
    Core(const Rules& rules, const SessionOptions& options, SessionHost& host)
        : connector{rules, options, host}, client{rules, options, host} {}

    /// Reads whatever `feed` gives the link.
    template <class Feed>
    void receive(Feed feed, LocalTime now) {
        attempt([&] {
            const bool was_away = now - max_wake_up > deadline_;
            const std::uint32_t link_number = connector.link_number();
            std::optional<Ending> refused = feed();
            Link* link = connector.link();
            if (refused || link == nullptr) return refused;
            if (connector.link_number() != link_number) client.attach(*link);
            return client.read(now, was_away);
        });
    }

    void advance(LocalTime now) {
        attempt([&] {
            if (auto lost = connector.advance(client.delays(), client.round_trip(), now)) return lost;
            client.send_what_is_due(now);
            connector.flush_datagrams(now);
            return client.advance(now);
        });
        deadline_ = std::max(next_deadline(), now);
    }

    [[nodiscard]] LocalTime next_deadline() const {
        return ending ? never : std::min(connector.next_deadline(), client.next_deadline());
    }

    /// Runs `work` unless the session is over, and ends the session if `work` says so or throws.
    template <class Work>
    void attempt(Work work) {
        if (ending) return;
        try {
            ending = work();
        } catch (const DecodeError& error) {
            ending = {Status::disconnected, std::string{"the server sent a bad message: "} + error.what()};
        } catch (const std::exception& error) {
            ending = {Status::disconnected, std::string{"the game failed: "} + error.what()};
        } catch (...) {
            ending = {Status::disconnected, "the game failed: an exception of an unknown type"};
        }
        if (!ending) return;
        client.detach();
        connector.close_all();
    }

    Connector connector;
    MatchClient client;
    std::optional<Ending> ending;

private:
    LocalTime deadline_;
};

Session::Session(const Rules& rules, const SessionOptions& options, SessionHost& host)
    : core_{std::make_unique<Core>(rules, options, host)} {}

Session::~Session() = default;

void Session::opened(ConnectionId connection, LocalTime now) {
    core_->connector.opened(connection, now);
}

void Session::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    core_->receive([&] { return core_->connector.receive(connection, bytes, now); }, now);
}

void Session::receive_datagram(ByteView datagram, LocalTime now) {
    const auto feed = [&] {
        core_->connector.receive_datagram(datagram, now);
        return std::nullopt;
    };
    core_->receive(feed, now);
}

void Session::closed(ConnectionId connection, const std::string& cause, LocalTime now) {
    core_->attempt([&] { return core_->connector.closed(connection, cause, now); });
}

void Session::advance(LocalTime now) {
    core_->advance(now);
}

LocalTime Session::next_deadline() const {
    return core_->next_deadline();
}

bool Session::submit(ByteView input) {
    return core_->client.submit(input);
}

void Session::leave() {
    core_->attempt([&] {
        core_->client.say_bye();
        return Ending{Status::finished, "left the match"};
    });
}

AnyView Session::update(LocalTime now) {
    AnyView view;
    view.status = status();
    view.message = is_final(view.status) ? message() : phrase_for(view.status);
    view.end_cause = end_cause();
    if (result()) view.result = &*result();
    core_->client.show(view, now);
    return view;
}

Status Session::status() const {
    if (core_->ending) return core_->ending->status;
    return core_->connector.is_lost() ? Status::reconnecting : core_->client.status();
}

std::string_view Session::message() const {
    return core_->ending ? core_->ending->message : std::string_view{};
}

std::optional<Reason> Session::refusal() const {
    return core_->ending ? core_->ending->refusal : std::nullopt;
}

std::optional<EndCause> Session::end_cause() const {
    return core_->ending ? core_->ending->end_cause : std::nullopt;
}

const std::optional<Bytes>& Session::result() const {
    static const std::optional<Bytes> none;
    return core_->ending ? core_->ending->result : none;
}

const std::optional<Welcome>& Session::welcome() const {
    return core_->client.welcome();
}

const Secret& Session::secret() const {
    return core_->connector.secret();
}

SessionStats Session::stats() const {
    SessionStats stats;
    core_->connector.add_to(stats);
    core_->client.add_to(stats);
    return stats;
}

const AnySimulation* Session::confirmed() const {
    return core_->client.confirmed().simulation();
}

std::uint64_t Session::confirmed_hash() const {
    return core_->client.confirmed().hash();
}

std::optional<MatchTime> Session::match_time(LocalTime now) {
    return core_->client.match_time(now);
}

}  // namespace instep
