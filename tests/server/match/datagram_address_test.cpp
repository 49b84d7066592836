#include <set>

#include <instep/server/match.hpp>
#include <instep/sim/game_rules.hpp>

#include "protocol/datagram_lane.hpp"
#include "support/catch.hpp"
#include "support/channel_pair.hpp"
#include "support/tally.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

/// A match whose one client has connected from 192.0.2.1.
struct DatagramTrial : MatchHost {
    DatagramTrial() {
        match.admit(
            1, {.hello = {.game = rules.info().identity}, .channel = channels.server, .datagram_host = "192.0.2.1"},
            now);
    }

    Bytes datagram() {
        const ByteView bytes = lane.write(64, now);
        return {bytes.begin(), bytes.end()};
    }

    /// Where the match sends datagrams in the 200 ms after it has received this one.
    std::set<std::string> answers_to(const Address& from, ByteView bytes) {
        match.receive_datagram(from, bytes, now);
        for (const LocalTime end = now + 200ms; now < end; now += 1ms) {
            match.advance(now);
            match.flush(now);
        }
        return std::exchange(sent_to, {});
    }

    std::size_t send(ConnectionId /*connection*/, ByteView bytes) override { return bytes.size(); }
    void close(ConnectionId /*connection*/) override {}
    void run(Job job) override { job(); }
    void route_datagrams(DatagramId id, bool is_wanted) override {
        routed = is_wanted ? std::optional{id} : std::nullopt;
    }
    void send_datagram(const Address& to, ByteView /*datagram*/) override { sent_to.insert(to_string(to)); }

    LocalTime now;
    std::optional<DatagramId> routed;
    std::set<std::string> sent_to;
    ChannelPair channels;
    Link link{*this};
    DatagramLane lane{link, channels.client->keys()};
    GameRules<Tally> rules;
    Match match{rules, {}, *this, now};
};

using Addresses = std::set<std::string>;

}  // namespace

TEST_CASE_METHOD(DatagramTrial, "datagrams go only to the host of the connection, at the port that it last proved") {
    REQUIRE(routed == lane.id());
    const Bytes first = datagram();
    Bytes forged = first;
    forged.back() ^= std::byte{1};
    CHECK(answers_to({"192.0.2.1", 5}, forged).empty());
    CHECK(answers_to({"198.51.100.9", 5}, first).empty());

    CHECK(answers_to({"192.0.2.1", 5}, first) == Addresses{"192.0.2.1:5"});
    CHECK(answers_to({"192.0.2.1", 6}, first) == Addresses{"192.0.2.1:5"});
    CHECK(answers_to({"192.0.2.1", 7}, datagram()) == Addresses{"192.0.2.1:7"});
}

TEST_CASE_METHOD(DatagramTrial, "the server stops its datagrams when the client does, and forgets them with the link") {
    CHECK_FALSE(answers_to({"192.0.2.1", 5}, datagram()).empty());
    for (int wait = 0; wait < 2; ++wait) answers_to({}, {});
    CHECK(answers_to({}, {}).empty());
    for (int wait = 0; wait < 50; ++wait) answers_to({}, {});
    CHECK_FALSE(routed);
}
