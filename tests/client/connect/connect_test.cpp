#include <instep/client/connect.hpp>

#include <atomic>
#include <stdexcept>

#include <instep/offline/local_server.hpp>

#include "net/tcp.hpp"
#include "os/clock.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// Counts the taps of the first seat, and ends the match at ten.
struct Taps {
    static constexpr std::string_view name = "taps";
    static constexpr int version = 1;
    static constexpr int tick_rate = 120;
    using Input = Keys<Key::space>;
    using Effect = std::int32_t;

    std::int32_t count = 0;

    void step(Step<Input, Effect>& step) {
        const auto* player = step.find_player(0);
        if (player != nullptr && player->key(Key::space) == KeyState::tap) step.emit(++count);
    }

    [[nodiscard]] std::optional<std::int32_t> result() const {
        return count == 10 ? std::optional{count} : std::nullopt;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(count));
    }
};

constexpr Duration patience = 60s;

Taps::Input tap() {
    Taps::Input input;
    input.set(Key::space, false, true);
    return input;
}

/// Draws frames until one satisfies `is_wanted`.
template <class Predicate>
void update_until(Client<Taps>& client, Predicate is_wanted) {
    const LocalTime deadline = local_now() + patience;
    while (!is_wanted(client.update())) {
        if (local_now() > deadline) FAIL("gave up; the client says: " << client.report().message);
        sleep_until(local_now() + 2ms);
    }
}

void update_until(Client<Taps>& client, Status status) {
    update_until(client, [status](const View<Taps>& view) { return view.status == status; });
}

struct Hosted {
    test::ScratchFolder seats;
    LocalServer server{make_rules<Taps>()};

    [[nodiscard]] ConnectOptions options() const { return {.address = server.address(), .seat_folder = seats.path()}; }
};

/// An address of this machine on which nothing listens any more.
std::string closed_address() {
    EventLoop loop;
    const TcpListener listener{Strand{loop}, {"127.0.0.1", 0}, {}};
    return to_string(Address{"127.0.0.1", listener.port()});
}

}  // namespace

TEST_CASE_METHOD(Hosted, "a client plays a match hosted in its own process, to its result") {
    auto client = connect<Taps>(options());
    update_until(client, Status::playing);
    for (int taps = 0; taps < 10; ++taps) CHECK(client.submit(tap()));
    update_until(client, Status::finished);

    CHECK(client.update().current.count == 10);
    const ClientReport report = client.wait();
    CHECK(decode<std::int32_t>(report.result.value()) == 10);
    CHECK(report.stats.desyncs == 0);
    CHECK(std::filesystem::is_empty(seats.path()));
}

TEST_CASE_METHOD(Hosted, "a client whose owner is busy stays in the match, and misses no effect") {
    std::atomic<int> seconds = 0;
    ConnectOptions listening = options();
    listening.listener.on_stats = [&seconds](const ClientReport&) { ++seconds; };
    auto client = connect<Taps>(listening);
    update_until(client, Status::playing);
    const auto view = client.update();
    client.submit(tap());
    client.submit(tap());

    const LocalTime deadline = local_now() + patience;
    while (seconds < 2 && local_now() < deadline) sleep_until(local_now() + 10ms);
    CHECK(view.current.count == 0);
    CHECK(client.report().tick > view.confirmed_tick + Taps::tick_rate / 2);

    std::vector<std::int32_t> effects;
    update_until(client, [&effects](const View<Taps>& later) {
        for (const auto& effect : later.effects) effects.push_back(effect.value);
        return later.current.count == 2;
    });
    CHECK(effects == std::vector{1, 2});
}

TEST_CASE_METHOD(Hosted, "two clients of one user with one name get a seat each, and one that leaves frees its own") {
    auto first = connect<Taps>(options());
    update_until(first, Status::playing);
    auto second = connect<Taps>(options());
    update_until(second, [](const View<Taps>& view) { return view.players.size() == 2; });
    CHECK(first.update().seat == Seat{0});
    CHECK(second.update().seat == Seat{1});

    CHECK(first.leave().status == Status::finished);
    update_until(second, [](const View<Taps>& view) { return view.players.size() == 1; });
}

TEST_CASE_METHOD(Hosted, "a client leaves by itself after the ticks that it was given") {
    ConnectOptions brief = options();
    brief.leave_after = 30;
    Tick joined_at = -1;
    int endings = 0;
    brief.listener.on_join = [&joined_at](const Welcome&, Tick tick) { joined_at = tick; };
    brief.listener.on_end = [&endings](const ClientReport&) { ++endings; };
    auto client = connect<Taps>(brief);
    REQUIRE(client.wait_for(patience));
    CHECK(client.leave().status == Status::finished);
    CHECK(joined_at >= 0);
    CHECK(client.report().tick >= joined_at + 30);
    CHECK(endings == 1);
}

TEST_CASE_METHOD(Hosted, "what a listener throws reaches the owner, and the next client takes the seat over") {
    ConnectOptions faulty = options();
    faulty.listener.on_stats = [](const ClientReport&) { throw std::runtime_error{"listener failed"}; };
    {
        auto client = connect<Taps>(faulty);
        CHECK_THROWS_WITH(client.wait(), "listener failed");
        CHECK_THROWS_WITH(client.update(), "listener failed");
    }
    auto relaunched = connect<Taps>(options());
    update_until(relaunched, Status::playing);
    CHECK(relaunched.update().seat == Seat{0});
}

TEST_CASE("a server that goes away ends its match for its client") {
    std::optional<LocalServer> server{make_rules<Taps>()};
    auto client = connect<Taps>({.address = server->address(), .seat_folder = {}});
    update_until(client, Status::playing);
    server.reset();
    CHECK(client.wait().status == Status::finished);
}

TEST_CASE("an unreachable server is a status, and a malformed address an error") {
    const std::string address = closed_address();
    auto client = connect<Taps>({.address = address, .seat_folder = {}});
    const ClientReport report = client.wait();
    CHECK(report.status == Status::disconnected);
    CHECK_THAT(report.message, mentions(address));
    CHECK_FALSE(client.submit(tap()));
    CHECK_FALSE(client.update().has_state);

    CHECK_THROWS_AS(connect<Taps>({.address = "host:port"}), Error);
}

TEST_CASE("a wrong password is refused with a reason that a program can act on") {
    ServerOptions locked = LocalServer::default_options();
    locked.lobby.password = "right";
    const LocalServer server{make_rules<Taps>(), locked};
    auto client = connect<Taps>({.address = server.address(), .session = {.password = "wrong"}, .seat_folder = {}});
    CHECK(client.wait().refusal == Reason::password);
}

TEST_CASE("a local server logs to its sink") {
    std::vector<std::string> names;
    const auto sink = [&](const LogRecord& record) {
        for (const Field& field : record.fields) {
            if (field.name == "name") names.push_back(std::get<std::string>(field.value));
        }
    };
    {
        const LocalServer server{make_rules<Taps>(), LocalServer::default_options(), {.log = sink}};
        connect<Taps>({.address = server.address(), .session = {.name = "ann"}, .leave_after = 1, .seat_folder = {}})
            .wait();
    }
    CHECK(std::ranges::count(names, "ann") > 0);
}
