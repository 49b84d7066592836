#include <instep/sim/error.hpp>

#include "protocol/framing.hpp"
#include "protocol/handshake_messages.hpp"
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

}  // namespace

TEST_CASE("messages have the bytes that the protocol page gives") {
    CHECK(encode_handshake(Accept{1, true}) == hex("0c 01000000 01"));
    CHECK(frame_in_clear(Refusal{Reason::wrong_version, "no"}) == hex("20 01 01 02000000 6e6f"));
    CHECK(frame_message(Refusal{Reason::wrong_version, "no"}) == hex("20 01 01 02000000 6e6f"));
    CHECK(frame_message(Bye{}) == hex("04 08"));

    const Bytes greeting = encode_handshake(Greeting{.noise = hex("aa")});
    CHECK(greeting == hex("00 494e53544550 02000000 01000000 aa"));
    CHECK(noise_prologue() == hex("00 494e53544550 02000000"));
    CHECK(protocol_of_greeting(greeting) == protocol_version);
    CHECK_FALSE(protocol_of_greeting(bytes_of("GET / HTTP/1.1")));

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

TEST_CASE("a transfer past the limit is refused before any of it arrives") {
    CHECK_THROWS_WITH(StateReceiver{}.begin({UINT32_MAX, 100}), mentions("256 MiB"));
    CHECK_THROWS_AS(StateReceiver{}.begin({100, UINT32_MAX}), DecodeError);
    CHECK_THROWS_AS(StateReceiver{}.add(hex("00")), DecodeError);
}
