// The vectors are published ones: RFC 4231 for HMAC, those of the Cacophony project for Noise, and the appendix of
// draft-irtf-cfrg-cpace-21 for CPace.

#include <algorithm>
#include <memory>

#include <instep/sim/error.hpp>

#include "protocol/cpace.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"
#include "support/channel_pair.hpp"
#include "support/hex.hpp"

using namespace instep;
using namespace instep::test;

namespace {

SecretKey key(const std::string& digits) {
    SecretKey bytes{};
    std::ranges::copy(hex(digits), bytes.begin());
    return bytes;
}

GroupElement element(const std::string& digits) {
    GroupElement bytes{};
    std::ranges::copy(hex(digits), bytes.begin());
    return bytes;
}

Cpace cpace_party(std::string_view password, const std::string& scalar) {
    return {bytes_of(password), hex("0b415f696e69746961746f720b425f726573706f6e646572"),
            hex("7e4b4791d6a8ef019b936c79fb7f2c57"), key(scalar)};
}

const std::string scalar_a = "da3d23700a9e5699258aef94dc060dfda5ebb61f02a5ea77fad53f4ff0976d08";
const std::string scalar_b = "d2316b454718c35362d83d69df6320f38578ed5984651435e2949762d900b80d";

}  // namespace

TEST_CASE("HMAC-SHA-256 gives the published results") {
    CHECK(to_hex(hmac_sha256(bytes_of("Jefe"), {bytes_of("what do ya want "), bytes_of("for nothing?")})) ==
          "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    CHECK(to_hex(hmac_sha256({}, {})) == "b613679a0814d9ec772f95d778c35fc5ff1697c493715653c6c712144292c5ad");
    CHECK_FALSE(equal_in_constant_time(hex("0102"), hex("01")));
    CHECK_FALSE(equal_in_constant_time(hex("0102"), hex("0103")));
}

TEST_CASE("Noise and the records that follow it give the published results") {
    const Bytes prologue = hex("4a6f686e2047616c74");
    Noise initiator{prologue, key("893e28b9dc6ca8d611ab664754b8ceb7bac5117349a4439a6b0569da977c464a")};
    Noise responder{prologue, key("bbdb4cdbd309f1a1f2e1456967fe288cadd6f712d65dc7b7793d5e63da6b375b")};
    const Bytes first_payload = hex("4c756477696720766f6e204d69736573");
    const Bytes second_payload = hex("4d757272617920526f746862617264");

    const Bytes first = initiator.write_first(first_payload);
    CHECK(first ==
          hex("ca35def5ae56cec33dc2036731ab14896bc4c75dbb07a61f879f8e3afa4c7944 4c756477696720766f6e204d69736573"));
    CHECK(responder.read_first(first) == first_payload);
    const Bytes second = responder.write_second(second_payload);
    CHECK(second == hex("95ebc60d2b1fa672c1f46a8aa265ef51bfe38e7ccb39ec5be34069f144808843"
                        "a0ff96bdf86b579ef7dbf94e812a7470b903c20a85a87e3a1fe863264ae547"));
    CHECK(initiator.read_second(second) == second_payload);
    CHECK(to_hex(initiator.split().handshake_hash) ==
          "9223fec1b892ec9d0dc2fb3bbeb261f170d1ea679f9c44ccf34aa131b4f5d97e");

    SecureChannel client;
    SecureChannel server;
    client.start(initiator.split());
    server.start(responder.split());
    // Each is behind its frame's head.
    CHECK(sealed(client, hex("462e20412e20486179656b")) ==
          hex("6d eb1a3e3d80c1792b1bb9cb0e1382f8d8322bfb1ca7c4c8517bb686"));
    CHECK(sealed(server, hex("4361726c204d656e676572")) ==
          hex("6d c781b198d2a974eb1da2c7d518c000cf6396de87ca540963c03713"));
    CHECK(sealed(client, hex("4a65616e2d426170746973746520536179")) ==
          hex("8501 c77048eb6919fdfe8fe45842bfc5b8d1ff50d1e20c717453ccdfe6176d805b996d"));
}

TEST_CASE("a key exchange fails under another prologue, or with a key of low order") {
    Noise initiator{hex("01")};
    Noise responder{hex("02")};
    responder.read_first(initiator.write_first());
    CHECK_THROWS_WITH(initiator.read_second(responder.write_second()), mentions("altered"));

    Noise tricked{{}};
    tricked.read_first(Bytes(32));
    CHECK_THROWS_WITH(tricked.write_second(), mentions("low order"));
}

TEST_CASE("CPace gives the published results") {
    const Cpace a = cpace_party("Password", scalar_a);
    const Cpace b = cpace_party("Password", scalar_b);
    CHECK(to_hex(a.share()) == "d6bac480f2c386c394efc7c47adb9925dcd2630b64f240c50f8d0eec482b9157");
    CHECK(to_hex(b.share()) == "3ea7e0b19560d7c0b0f5734f63b955286dfa8232b5ebe63324e2d9e7433f7258");
    for (const Cpace& party : {a, b}) {
        CHECK(to_hex(party.finish({a.share(), bytes_of("ADa")}, {b.share(), bytes_of("ADb")}).value().key) ==
              "b69effbf61b51d56401c0f65601abe428de8206feaaf0e32198896dcae7b35cd"
              "2b38950a39dfd5d4a79164614c2984f7daa460b588c1e80c3fa2068af7900447");
    }
    CHECK_FALSE(a.finish({a.share()}, {element("2b3c6b8c4f3800e7aef6864025b4ed79bd599117e427c41bd47d93d654b4a51c")}));
    CHECK_FALSE(a.finish({a.share()}, {GroupElement{}}));
}

TEST_CASE("CPace agrees on a key only for the same password, of any length") {
    for (const std::size_t size : {1, 107, 108, 109, 128, 5000}) {
        const std::string password(size, 'p');
        const Cpace a = cpace_party(password, scalar_a);
        const auto agrees = [&](const Cpace& b) {
            return a.finish({a.share()}, {b.share()})->confirmation == b.finish({a.share()}, {b.share()})->confirmation;
        };
        CHECK(agrees(cpace_party(password, scalar_b)));
        CHECK_FALSE(agrees(cpace_party(password + '\0', scalar_b)));
    }
}

TEST_CASE("a key is wiped when it goes") {
    alignas(SecretKey) std::array<std::byte, sizeof(SecretKey)> memory{};
    const auto is_blank = [&] {
        return std::ranges::all_of(memory, [](const volatile std::byte& byte) { return byte == std::byte{}; });
    };
    SecretKey* const secret = std::construct_at(reinterpret_cast<SecretKey*>(memory.data()), random_key());
    CHECK_FALSE(is_blank());
    std::destroy_at(secret);
    CHECK(is_blank());
}

TEST_CASE("the same bytes never give the same record, in either direction") {
    const ChannelPair pair;
    const Bytes first = sealed(*pair.client, Bytes(32));
    CHECK(first != sealed(*pair.client, Bytes(32)));
    CHECK(first != sealed(*pair.server, Bytes(32)));
    CHECK(first != sealed(*ChannelPair{}.client, Bytes(32)));

    pair.client->feed(first);
    CHECK_THROWS_WITH(pair.client->read(), mentions("not authentic"));
}

TEST_CASE("no bit of a record can be flipped") {
    constexpr std::size_t record_bits = 8 * (1 + 4 + tag_bytes);
    for (std::size_t bit = 0; bit < record_bits; ++bit) {
        const ChannelPair pair;
        Bytes stream = sealed(*pair.client, hex("01020304"));
        stream.at(bit / 8) ^= std::byte{1} << (bit % 8);
        append(stream, sealed(*pair.client, Bytes(SecureChannel::max_record_bytes)));
        pair.server->feed(stream);
        CHECK_THROWS_AS(pair.server->read(), DecodeError);
    }
}
