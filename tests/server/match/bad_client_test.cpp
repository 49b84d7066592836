#include <map>
#include <set>

#include <instep/server/match.hpp>
#include <instep/sim/game_rules.hpp>

#include "protocol/compress.hpp"
#include "protocol/messages.hpp"
#include "protocol/tick_messages.hpp"
#include "support/catch.hpp"
#include "support/channel_pair.hpp"
#include "support/hex.hpp"
#include "support/tally.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

constexpr ConnectionId good = 1;
constexpr ConnectionId bad = 2;

/// A match with one client that behaves, and a second whose every byte the test writes.
struct Trial : MatchHost {
    explicit Trial(const MatchOptions& options = {}, const Hello& second = {.secret = {std::byte{2}}})
        : match{rules, options, *this, now} {
        admit(good, {.secret = {std::byte{1}}});
        admit(bad, second);
        run_for(100ms);
    }

    void admit(ConnectionId connection, Hello hello) {
        hello.game = rules.info().identity;
        match.admit(connection, {.hello = hello, .channel = channels[connection].server}, now);
        write(connection, Bytes(sizeof(std::uint64_t)));
    }

    void write(ConnectionId connection, ByteView bytes) {
        match.receive(connection, sealed(*channels[connection].client, bytes), now);
    }

    void write(ConnectionId connection, const Frame& frame) {
        Bytes bytes;
        append_frame(bytes, frame);
        write(connection, bytes);
    }

    void claim_desync(Tick tick, ByteView state) {
        const Bytes packed = zlib_compress(state);
        write(bad, frame_message(Mismatch{tick}));
        write(bad, frame_message(
                       Transfer{static_cast<std::uint32_t>(state.size()), static_cast<std::uint32_t>(packed.size())}));
        write(bad, Frame{FrameKind::chunk, packed});
    }

    /// Both clients send a pulse on every tick, but only the good one acknowledges anything.
    void run_for(Duration duration) {
        const std::size_t greeting = encode_handshake(Accept{}).size() + sizeof(std::uint64_t);
        for (const LocalTime end = now + duration; match.next_deadline() <= end;) {
            now = match.next_deadline();
            match.advance(now);
            match.flush(now);
            const std::uint64_t total = sent[good] - greeting;
            write(good, ClientPulseCodec{}.write({total - std::exchange(acknowledged, total)}));
            write(bad, ClientPulseCodec{}.write({}));
        }
    }

    /// The bad client was refused for this reason, and only it.
    void check_refused(Reason reason, const std::string& text) {
        const Tick tick = match.status().tick;
        run_for(1s);
        REQUIRE(refusals.size() == 1);
        CHECK(refusals[0].reason == reason);
        CHECK_THAT(refusals[0].text, mentions(text));
        CHECK(closed == std::set{bad});
        CHECK(match.status().tick - tick == 60);
    }

    std::size_t send(ConnectionId connection, ByteView bytes) override {
        SecureChannel& client = *channels[connection].client;
        client.feed(bytes);
        while (const auto record = client.read()) sent[connection] += record->size();
        return bytes.size();
    }
    void close(ConnectionId connection) override { closed.insert(connection); }
    void run(Job job) override { job(); }
    void on_refusal(const ClientInfo& /*client*/, const Refusal& refusal) override { refusals.push_back(refusal); }
    void on_unconfirmed_desync(const ClientInfo& /*client*/, const DesyncNotice& /*notice*/) override { ++unconfirmed; }
    void on_desync(const ClientInfo& /*client*/, const DesyncNotice& /*notice*/,
                   const std::shared_ptr<const DesyncReport>& report) override {
        reports += int{report != nullptr};
    }

    int unconfirmed = 0;
    int reports = 0;
    std::vector<Refusal> refusals;
    std::set<ConnectionId> closed;
    GameRules<Tally> rules;
    LocalTime now;
    std::map<ConnectionId, std::uint64_t> sent;
    std::map<ConnectionId, ChannelPair> channels;
    std::uint64_t acknowledged = 0;
    Match match;
};

}  // namespace

TEST_CASE("a message that breaks the protocol costs only its sender") {
    const auto [bytes, cause] = GENERATE(table<Bytes, std::string>({
        {Bytes(50), "no known type"},
        {hex("ffffffff"), "longer than"},
        {hex("04 63"), "no known type"},
        {frame_message(End{}), "only the server"},
        {frame_message(Transfer{10, 10}), "unasked"},
        {hex("07 00"), "unasked"},
        {frame_message(Mismatch{1'000'000}), "cannot have simulated"},
        {hex("11 ffff03 00"), "acknowledged"},
        {hex("16 00 00 01 ff00"), "does not bind"},
        {hex("12 00 00 01 00"), "ends early"},
    }));
    Trial trial;
    trial.write(bad, bytes);
    trial.check_refused(Reason::bad_message, cause);
    CHECK_FALSE(trial.match.simulation().is_seated(1));
}

TEST_CASE("a spectator cannot act") {
    Trial trial{{}, {.spectate = true, .secret = {std::byte{2}}}};
    trial.write(bad, ClientPulseCodec{}.write({.update = InputUpdate{1}}));
    trial.check_refused(Reason::bad_message, "spectator");
}

TEST_CASE("a flood is cut off") {
    Trial trial;
    for (int count = 0; count < 2000; ++count) trial.write(bad, ClientPulseCodec{}.write({}));
    trial.check_refused(Reason::flood, "too many messages");
}

TEST_CASE("a hundred presses for one tick give one shot a tick") {
    Trial trial;
    const Bytes tap = encode(Tally::tap());
    for (int count = 0; count < 100; ++count)
        trial.write(bad, ClientPulseCodec{}.write({.update = InputUpdate{0, tap}}));
    trial.run_for(500ms);
    CHECK(static_cast<const Simulation<Tally>&>(trial.match.simulation()).game().total_shots == 30);
}

TEST_CASE("a client that sends heartbeats but reads nothing is dropped at the queue's cap") {
    Trial trial{{.max_queue_bytes = 64 << 10}};
    trial.run_for(60s);
    CHECK(trial.refusals.empty());
    while (trial.refusals.empty() && trial.match.status().tick < 200 * 60) trial.run_for(1s);
    trial.check_refused(Reason::slow_reader, "not reading");
}

TEST_CASE("a lane with a wrong secret is refused, and the seat's own lanes are untouched") {
    Trial trial;
    trial.admit(3, {.secret = {std::byte{9}}, .link = 1});
    CHECK(trial.refusals.at(0).reason == Reason::seat_lost);
    CHECK(trial.closed == std::set<ConnectionId>{3});
}

TEST_CASE("a client that only claims a desync is refused, and no desync is counted") {
    Trial trial;
    Bytes state;
    trial.match.simulation().save(state);
    trial.claim_desync(trial.match.status().tick, state);
    trial.check_refused(Reason::bad_message, "claimed");
    CHECK(trial.match.status().desyncs == 0);
}

TEST_CASE("a claimed desync counts only with a state of that tick that differs") {
    Trial trial;
    Bytes state;
    trial.match.simulation().save(state);
    state.back() ^= std::byte{1};
    const bool is_of_that_tick = GENERATE(true, false);
    trial.claim_desync(trial.match.status().tick - (is_of_that_tick ? 0 : 1), state);
    trial.run_for(1s);
    CHECK(trial.match.status().desyncs == (is_of_that_tick ? 1 : 0));
    CHECK(trial.refusals.size() == (is_of_that_tick ? 0 : 1));
}

TEST_CASE("claims with no state use up nothing that a real desync needs") {
    Trial trial;
    for (std::uint8_t visitor = 10; visitor < 100; ++visitor) {
        trial.admit(visitor, {.spectate = true, .secret = {std::byte{visitor}}});
        trial.run_for(50ms);
        trial.write(visitor, frame_message(Mismatch{trial.match.status().tick}));
        if (visitor % 2 == 0) trial.write(visitor, frame_message(Bye{}));
    }
    CHECK(trial.match.status().desyncs == 0);
    CHECK(trial.unconfirmed >= 44);

    Bytes state;
    trial.match.simulation().save(state);
    state.back() ^= std::byte{1};
    trial.claim_desync(trial.match.status().tick, state);
    trial.run_for(100ms);
    CHECK(trial.reports == 1);
}
