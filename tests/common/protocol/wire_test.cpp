#include <map>

#include <instep/sim/error.hpp>

#include "protocol/framing.hpp"
#include "protocol/link.hpp"
#include "protocol/messages.hpp"
#include "protocol/tick_messages.hpp"
#include "protocol/transfer.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"

using namespace instep;
using namespace std::chrono_literals;
using instep::test::hex;

namespace {

Bytes framed(const Frame& frame) {
    Bytes stream;
    append_frame(stream, frame);
    return stream;
}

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

}  // namespace

TEST_CASE("messages have the bytes that the protocol page gives") {
    CHECK(frame_message(Accept{1}) == hex("14 04 01000000"));
    CHECK(frame_message(Refusal{Reason::wrong_version, "no"}) == hex("20 01 01 02000000 6e6f"));
    CHECK(frame_message(Bye{}) == hex("04 0c"));

    const Bytes hello = frame_message(Hello{});
    CHECK(Bytes(hello.begin() + 2, hello.begin() + 13) == hex("00 494e53544550 02000000"));
    CHECK(protocol_of_hello(ByteView{hello}.subspan(2)) == protocol_version);
    CHECK_FALSE(protocol_of_hello(bytes_of("GET / HTTP/1.1")));

    const Bytes input = hex("0101");
    CHECK(framed(ClientPulseCodec{}.write({14, 30ms, InputUpdate{1, input}})) == hex("16 0e 1e 01 0101"));

    const Bytes turn = hex("02 02 0101");
    const ServerPulse pulse{6, ServerTime{16'700us}, {ServerTime{10'700us}}, TurnUpdate{1, 0xDEADBEEF, turn}};
    CHECK(framed(ServerPulseCodec{60}.write(pulse)) == hex("3a 06 44 01 f02e 01 efbeadde 02020101"));
}

TEST_CASE("a stream split at every byte gives the same frames as in one block") {
    const std::vector<Bytes> bodies{
        {}, Bytes(31, std::byte{1}), Bytes(32, std::byte{2}), Bytes(max_message_bytes, std::byte{3})};
    Bytes stream;
    for (const Bytes& body : bodies) append_frame(stream, {FrameKind::chunk, body});

    for (const std::size_t slice : {std::size_t{1}, stream.size()}) {
        FrameReader reader;
        std::vector<Bytes> read;
        for (std::size_t at = 0; at < stream.size(); at += slice) {
            reader.feed(ByteView{stream}.subspan(at, slice));
            while (const auto frame = reader.next()) read.emplace_back(frame->body.begin(), frame->body.end());
        }
        CHECK(read == bodies);
    }
}

TEST_CASE("a length over the limit is refused from its head alone") {
    for (const std::string head : {"ffffff", "848010"}) {
        FrameReader reader;
        reader.feed(hex(head));
        CHECK_THROWS_WITH(reader.next(), mentions("longer than 65536"));
    }
}

TEST_CASE("stamps and ticks that would overflow are refused") {
    const std::string huge = "feffffffffffffffff01";
    ServerPulse pulse;
    CHECK_THROWS_AS(ServerPulseCodec{60}.read({FrameKind::pulse, hex("00" + huge + "00")}, pulse), DecodeError);
    CHECK_THROWS_AS(ServerPulseCodec{60}.read({FrameKind::pulse, hex("00 00 01" + huge)}, pulse), DecodeError);
    CHECK_THROWS_AS(ServerPulseCodec{60}.read({FrameKind::pulse, hex("00 00" + huge)}, pulse), DecodeError);
    CHECK_THROWS_AS(ClientPulseCodec{}.read({FrameKind::tick, hex("00 00" + huge)}), DecodeError);
}

TEST_CASE("a link takes the first copy of each byte, and a new lane makes up for a lost one") {
    Recorder out;
    Recorder unused;
    Link sender{out};
    Link receiver{unused};
    const auto add_lane = [&](ConnectionId lane) {
        sender.add_lane(lane, {}, {});
        receiver.add_lane(lane, {}, {});
        sender.flush();
    };
    const auto deliver = [&](ConnectionId lane) { receiver.receive(lane, std::exchange(out.sent[lane], {}), {}); };
    const auto send = [&](const std::string& body) {
        sender.send(Frame{FrameKind::chunk, hex(body)});
        sender.flush();
    };

    add_lane(1);
    send("01");
    deliver(1);
    sender.acknowledge(receiver.take_acknowledgement());
    send("02");
    add_lane(2);
    send("03");
    deliver(2);
    CHECK(frames_of(receiver) == std::vector{hex("01"), hex("02"), hex("03")});
    deliver(1);
    CHECK(frames_of(receiver).empty());

    out.writes = 0;
    send("04");
    CHECK(out.writes == 2);
    add_lane(3);
    CHECK(out.closed == std::vector<ConnectionId>{1});
    deliver(3);
    CHECK(frames_of(receiver) == std::vector<Bytes>{hex("04")});
}

TEST_CASE("a link offers again what its transport did not take") {
    Recorder out;
    out.room = 1;
    Link link{out};
    link.add_lane(1, hex("aabb"), {});
    link.send(Bye{});
    for (int attempt = 0; attempt < 20; ++attempt) link.flush();
    CHECK(out.sent[1] == hex("aabb 0000000000000000 040c"));
}

TEST_CASE("a link refuses a gap, and an acknowledgement of what it never sent") {
    Recorder out;
    Link link{out};
    link.add_lane(1, {}, {});
    CHECK_THROWS_WITH(link.receive(1, hex("0100000000000000"), {}), mentions("past the end"));
    CHECK_THROWS_WITH(link.acknowledge(1), mentions("acknowledged"));
}

TEST_CASE("a transfer past the limit is refused before any of it arrives") {
    CHECK_THROWS_WITH(StateReceiver{}.begin({UINT32_MAX, 100}), mentions("256 MiB"));
    CHECK_THROWS_AS(StateReceiver{}.begin({100, UINT32_MAX}), DecodeError);
    CHECK_THROWS_AS(StateReceiver{}.add(hex("00")), DecodeError);
}
