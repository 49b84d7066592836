#include <map>

#include <instep/sim/error.hpp>

#include "protocol/datagram_lane.hpp"
#include "support/catch.hpp"
#include "support/channel_pair.hpp"
#include "support/hex.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

/// Keeps what is sent, taking at most `room` bytes a call.
struct Recorder : Transport {
    std::size_t send(ConnectionId connection, ByteView bytes) override {
        const ByteView taken = bytes.first(std::min(bytes.size(), room));
        append(sent[connection], taken);
        ++writes;
        return taken.size();
    }
    void close(ConnectionId connection) override { closed.push_back(connection); }

    std::size_t room = SIZE_MAX;
    int writes = 0;
    std::map<ConnectionId, Bytes> sent;
    std::vector<ConnectionId> closed;
};

std::vector<Bytes> frames_of(Link& link) {
    std::vector<Bytes> bodies;
    while (const auto frame = link.next_frame()) bodies.emplace_back(frame->body.begin(), frame->body.end());
    return bodies;
}

/// Two ends of a link, of which only one sends.
struct Ends {
    Ends() { add_lane(1, first); }

    void add_lane(ConnectionId lane, const ChannelPair& pair = {}) {
        sender.add_lane(lane, pair.client, now);
        receiver.add_lane(lane, pair.server, now);
        sender.flush();
    }

    /// Returns what it added to the first lane.
    Bytes send(const Bytes& body) {
        const auto before = std::ssize(out.sent[1]);
        sender.send(Frame{FrameKind::chunk, body});
        sender.flush();
        return {out.sent[1].begin() + before, out.sent[1].end()};
    }

    bool deliver(ConnectionId lane) { return receiver.receive(lane, std::exchange(out.sent[lane], {}), now); }

    Bytes datagram(std::size_t allowance = 64) {
        const ByteView bytes = sending.write(allowance, now);
        return {bytes.begin(), bytes.end()};
    }

    LocalTime now;
    Recorder out;
    Recorder back;
    Link sender{out};
    Link receiver{back};
    ChannelPair first;
    DatagramLane sending{sender, first.client->keys()};
    DatagramLane receiving{receiver, first.server->keys()};
};

}  // namespace

TEST_CASE_METHOD(Ends, "a link takes the first copy of each byte, and a new lane makes up for a lost one") {
    send(hex("01"));
    deliver(1);
    sender.acknowledge(receiver.take_acknowledgement());
    send(hex("02"));
    add_lane(2);
    send(hex("03"));
    deliver(2);
    CHECK(frames_of(receiver) == std::vector{hex("01"), hex("02"), hex("03")});
    deliver(1);
    CHECK(frames_of(receiver).empty());

    out.writes = 0;
    send(hex("04"));
    CHECK(out.writes == 2);
    add_lane(3);
    CHECK(out.closed == std::vector<ConnectionId>{1});
    deliver(3);
    CHECK(frames_of(receiver) == std::vector<Bytes>{hex("04")});
}

TEST_CASE_METHOD(Ends, "a link offers again what its transport did not take") {
    out.room = 1;
    const Bytes large(10'000, std::byte{7});
    send(large);
    send(hex("01"));
    for (int attempt = 0; attempt < 11'000; ++attempt) sender.flush();
    deliver(1);
    CHECK(frames_of(receiver) == std::vector{large, hex("01")});
}

TEST_CASE_METHOD(Ends, "a link refuses a gap, and an acknowledgement of what it never sent") {
    const ChannelPair pair;
    receiver.add_lane(2, pair.server, now);
    CHECK_THROWS_WITH(receiver.receive(2, sealed(*pair.client, hex("0100000000000000")), now),
                      mentions("past the end"));
    CHECK_THROWS_WITH(receiver.acknowledge(1), mentions("acknowledged"));
}

TEST_CASE_METHOD(Ends, "datagrams make up for those that were lost, and the connection's copy then counts as a stall") {
    deliver(1);
    send(hex("01"));
    const Bytes lost = datagram();
    send(hex("02"));
    CHECK(receiving.read(datagram(), now));
    CHECK(frames_of(receiver) == std::vector{hex("01"), hex("02")});
    CHECK_FALSE(receiving.read(lost, now));

    CHECK(receiver.last_helped() == LocalTime::min());
    now += 100ms;
    deliver(1);
    CHECK(frames_of(receiver).empty());
    CHECK(receiver.last_helped() == now);
}

TEST_CASE_METHOD(Ends, "a datagram that is changed, cut, repeated or reflected is ignored") {
    send(hex("01"));
    const Bytes genuine = datagram();
    CHECK(datagram_id(genuine) == receiving.id());
    for (std::size_t bit = 0; bit < 8 * genuine.size(); ++bit) {
        Bytes changed = genuine;
        changed[bit / 8] ^= std::byte{1} << (bit % 8);
        REQUIRE_FALSE(receiving.read(changed, now));
        REQUIRE_FALSE(receiving.read(ByteView{genuine}.first(bit / 8), now));
    }
    CHECK_FALSE(sending.read(genuine, now));
    CHECK(receiving.read(genuine, now));
    CHECK_FALSE(receiving.read(genuine, now));

    // Its number is that of the connection's next record, so only another key keeps that nonce from repeating.
    Bytes plain;
    CHECK_FALSE(decrypt(first.server->keys().receiving, 1, {}, ByteView{genuine}.subspan(9), plain));
}

TEST_CASE_METHOD(Ends, "a datagram repeats only what is unacknowledged, within its allowance") {
    constexpr std::size_t overhead = 8 + 1 + 1 + 1 + tag_bytes;
    send(Bytes(19));
    CHECK(datagram().size() == overhead + 20);
    CHECK(datagram().empty());
    for (int count = 0; count < 5; ++count) {
        send(Bytes(19));
        CHECK(datagram().size() == overhead + std::min(64, 40 + 20 * count));
    }
    sender.acknowledge(120);
    send(Bytes(1));
    CHECK(datagram().size() == overhead + 2);
    send(Bytes(100));
    CHECK(datagram().empty());
}

TEST_CASE_METHOD(Ends, "the other end's allowance lasts until it is withdrawn, or for half a second") {
    CHECK(receiving.their_allowance(now) == 0);
    receiving.read(datagram(5000), now);
    CHECK(receiving.their_allowance(now + 499ms) == DatagramLane::max_allowance);
    CHECK(receiving.their_allowance(now + 500ms) == 0);
    receiving.read(datagram(0), now);
    CHECK(receiving.their_allowance(now) == 0);
}
