#include "net/tcp.hpp"

#include <array>
#include <optional>

#ifdef __linux__
#include <netinet/in.h>
#include <unistd.h>
#endif

#include "os/clock.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// Both ends of a loopback connection, on one loop.
struct Loopback {
    explicit Loopback(const std::string& listen_on = "127.0.0.1", const std::string& dial = "127.0.0.1") {
        const auto on_accept = [this](TcpConnection accepted) { arrive(server, std::move(accepted)); };
        listener.emplace(strand, Address{listen_on, 0}, TcpListener::Handlers{on_accept, [](const std::string&) {}});
        dialer.emplace(strand, Address{dial, listener->port()}, 30s, [this](TcpConnection dialled, const auto& why) {
            INFO(why);
            REQUIRE(dialled);
            arrive(client, std::move(dialled));
        });
    }

    void arrive(TcpConnection& end, TcpConnection connection) {
        end = std::move(connection);
        if (server && client) on_connected();
    }

    /// Runs until every socket has closed. The client collects what it receives.
    void run(const std::function<void()>& test) {
        on_connected = [&] {
            listener.reset();
            client.start({.on_bytes = [this](ByteView bytes, LocalTime) { append(received, bytes); },
                          .on_closed = [this](const std::string& reason) { closed = reason; }});
            test();
        };
        loop.finish();
        loop.run();
    }

    EventLoop loop;
    Strand strand{loop};
    std::optional<TcpListener> listener;
    std::optional<TcpDialer> dialer;
    TcpConnection server;
    TcpConnection client;
    std::function<void()> on_connected;
    Bytes received;
    std::string closed;
};

}  // namespace

TEST_CASE("both ends have Nagle's algorithm off, and know their peer") {
    Loopback pair{"localhost"};
    pair.run([&] {
        CHECK(pair.server.has_no_delay());
        CHECK(pair.client.has_no_delay());
        CHECK(pair.server.peer().host == "127.0.0.1");
        pair.server = {};
    });
    CHECK(pair.closed == "closed by the peer");
}

TEST_CASE("large writes arrive whole and in order, even when closed with bytes unread") {
    Bytes bytes(1'500'000);
    random_bytes(bytes);
    Loopback pair;
    pair.run([&] {
        pair.client.send(bytes_of("never read"));
        for (std::size_t at = 0; at < bytes.size(); at += 250'000)
            pair.server.send(ByteView{bytes}.subspan(at, 250'000));
        pair.server = {};
    });
    const bool same = pair.received == bytes;
    CHECK(same);
}

TEST_CASE("a connection that is handed over loses nothing") {
    Loopback pair;
    const Strand other{pair.loop};
    const auto adopt = [&](TcpConnection connection) {
        pair.server = std::move(connection);
        pair.server.start({.on_bytes = [&](ByteView bytes, LocalTime) {
            pair.server.send(bytes);
            pair.server = {};
        }});
    };
    pair.run([&] {
        pair.server.start({.on_bytes = [&](ByteView, LocalTime) {
            pair.client.send(bytes_of("2"));
            std::move(pair.server).hand_over(other, adopt);
        }});
        pair.client.send(bytes_of("1"));
    });
    CHECK(text_of(pair.received) == "2");
}

#ifdef __linux__
TEST_CASE("a steady peer's bytes wait for the poll and keep their time, until it skips one") {
    struct Poll {
        LocalTime sent;
        LocalTime arrived{};
        /// `never` if the bytes did not wait for one.
        LocalTime polled = never;
    };
    std::vector<Poll> polls;
    LocalTime poll_began = never;
    bool has_skipped = false;
    Loopback pair;
    std::optional<Timer> timer;

    const auto on_bytes = [&](ByteView, LocalTime arrived) {
        polls.back().arrived = arrived;
        polls.back().polled = poll_began;
        if (!has_skipped && polls.size() < 1000) return;
        pair.server = {};
        timer->set(never);
    };
    const auto on_poll = [&] {
        poll_began = local_now();
        if (pair.server) pair.server.poll();
        poll_began = never;
        if (!pair.server) return;
        if (!polls.empty() && polls.back().polled != never) {
            has_skipped = true;
            pair.server.poll();
        }
        polls.push_back({local_now()});
        pair.client.send(bytes_of("!"));
        timer->set(local_now() + (has_skipped ? 30s : 5ms));
    };
    pair.run([&] {
        pair.server.start({.on_bytes = on_bytes});
        timer.emplace(pair.strand, on_poll).set(local_now());
    });

    REQUIRE(has_skipped);
    const Poll& steady = polls[polls.size() - 2];
    CHECK(steady.sent <= steady.arrived);
    CHECK(steady.arrived < steady.polled);
    CHECK(polls.front().polled == never);
    CHECK(polls.back().polled == never);
}
#endif

TEST_CASE("a taken port is an error, and so is dialling a closed one") {
    EventLoop loop;
    const Strand strand{loop};
    std::optional<TcpListener> first{std::in_place, strand, Address{"127.0.0.1", 0}, TcpListener::Handlers{}};
    const Address address{"127.0.0.1", first->port()};
    CHECK_THROWS_WITH(TcpListener(strand, address, {}), mentions("cannot listen on " + to_string(address)));

    first.reset();
    std::string failure;
    const TcpDialer dialer{strand, address, 30s, [&](TcpConnection, const std::string& why) { failure = why; }};
    loop.finish();
    loop.run();
    CHECK_THAT(failure, mentions("cannot connect to " + to_string(address)));
}

#ifdef __linux__
TEST_CASE("a dialer races past an address that swallows packets") {
    // Once a listener's backlog is full, Linux drops further attempts without a word.
    const std::array sockets{socket(AF_INET, SOCK_STREAM, 0), socket(AF_INET, SOCK_STREAM, 0)};
    sockaddr_in dead{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const generic = reinterpret_cast<sockaddr*>(&dead);
    socklen_t size = sizeof dead;
    REQUIRE((bind(sockets[0], generic, size) | listen(sockets[0], 0) | getsockname(sockets[0], generic, &size)) == 0);
    REQUIRE(::connect(sockets[1], generic, size) == 0);

    EventLoop loop;
    const Strand strand{loop};
    const TcpListener listener{strand, {"127.0.0.1", 0}, {[](TcpConnection) {}, [](const std::string&) {}}};
    const Address good{"127.0.0.1", listener.port()};
    const Address swallowing{"127.0.0.1", ntohs(dead.sin_port)};
    Address reached;
    const auto on_done = [&](TcpConnection connection, const std::string& /*failure*/) {
        if (connection) reached = connection.peer();
        loop.stop();
    };
    const TcpDialer dialer{strand, good, 1h, on_done, {.first = swallowing}};
    loop.run();
    CHECK(reached == good);
    CHECK(dialer.tried() == std::vector{swallowing, good});
    for (const int descriptor : sockets) close(descriptor);
}
#endif

TEST_CASE("a timer keeps only its last deadline, and is silent once destroyed") {
    EventLoop loop;
    const Strand strand{loop};
    const LocalTime start = local_now();
    std::vector<LocalTime> calls;
    Timer moved{strand, [&] { calls.push_back(local_now()); }};
    moved.set(start - 1s);
    moved.set(start + 1h);
    moved.set(start + 5ms);

    std::optional<Timer> doomed{std::in_place, strand, [&] { calls.push_back(start); }};
    strand.post([&] { doomed.reset(); });
    doomed->set(start - 1s);

    loop.finish();
    loop.run();
    REQUIRE(calls.size() == 1);
    CHECK(calls[0] >= start + 5ms);
}
