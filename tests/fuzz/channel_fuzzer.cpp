// Someone on the path, against the real cipher. The input says what happens to each write of a handshake, and to the
// records and datagrams after it. Whatever that is, neither end may take anything that the other did not send.

#include <algorithm>

#include "conversation.hpp"
#include "protocol/client_handshake.hpp"
#include "protocol/datagram_lane.hpp"

namespace instep::fuzz {
namespace {

/// Reads two bytes for each write, and then as many as the change needs.
class Meddler {
public:
    explicit Meddler(ByteView script) : script_{script} {}

    [[nodiscard]] bool is_done() const { return script_.empty(); }
    [[nodiscard]] bool has_meddled() const { return has_meddled_; }

    Bytes pass(ByteView written) {
        Bytes bytes{written.begin(), written.end()};
        const std::size_t action = next();
        const std::size_t place = next();
        const auto at = static_cast<std::ptrdiff_t>(std::min(place, bytes.size()));
        const Bytes earlier = seen_.empty() ? Bytes{} : seen_[place % seen_.size()];
        seen_.push_back(bytes);
        switch (action) {
            case 1:
                if (place < bytes.size()) bytes[place] ^= static_cast<std::byte>(next());
                break;
            case 2: bytes.resize(static_cast<std::size_t>(at)); break;
            case 3: bytes.insert(bytes.begin() + at, static_cast<std::byte>(next())); break;
            case 4: bytes = earlier; break;
            case 5: append(bytes, earlier); break;
            case 6:
                bytes.resize(place);
                std::ranges::generate(bytes, [&] { return static_cast<std::byte>(next()); });
                break;
            default: return bytes;
        }
        has_meddled_ = true;
        return bytes;
    }

private:
    std::size_t next() {
        if (script_.empty()) return 0;
        return std::to_integer<std::size_t>(std::exchange(script_, script_.subspan(1)).front());
    }

    ByteView script_;
    std::vector<Bytes> seen_;
    bool has_meddled_ = false;
};

struct Admitter final : Outbox<LobbyHost> {
    void admit(ConnectionId /*connection*/, Admission admission, ByteView /*rest*/) override {
        admission.channel->write(Accept{1});
        send_some(*this, 1, admission.channel->unsent());
        admitted = std::move(admission);
    }

    std::optional<Admission> admitted;
};

/// Sends numbered frames over both lanes, and requires that those which arrive are the first ones, in order.
void send_stream(const Accepted& client, const Admission& server, Meddler& meddler) {
    Outbox<Transport> wire;
    Outbox<Transport> unused;
    Link sender{wire};
    Link receiver{unused};
    DatagramLane sending{sender, client.channel->keys()};
    DatagramLane receiving{receiver, server.channel->keys()};
    sender.add_lane(1, client.channel, {});
    receiver.add_lane(1, server.channel, {});

    const auto body = [](std::size_t number) { return Bytes(number * number % 300, static_cast<std::byte>(number)); };
    for (std::size_t sent = 0, received = 0; !meddler.is_done();) {
        sender.send(Frame{FrameKind::chunk, body(sent++)});
        sender.flush();
        receiving.read(meddler.pass(sending.write(DatagramLane::max_allowance, {})), {});
        receiver.receive(1, meddler.pass(std::exchange(wire.sent, {})), {});
        while (const auto frame = receiver.next_frame()) {
            require(std::ranges::equal(frame->body, body(received++)), "only what was sent arrives, in order");
        }
        require(received == sent || meddler.has_meddled(), "what is left alone arrives");
        sender.acknowledge(receiver.take_acknowledgement());
    }
}

}  // namespace

std::vector<Bytes> seeds() {
    std::vector<Bytes> inputs;
    for (std::uint8_t kind = 0; kind < Pairing::kinds; ++kind) inputs.emplace_back(60).front() = std::byte{kind};
    return inputs;
}

void consume(ByteView input) {
    if (input.empty()) return;
    const Pairing pairing{std::to_integer<std::uint8_t>(input.front())};
    Meddler meddler{input.subspan(1)};
    Admitter server;
    Lobby lobby{race().info().identity, pairing.lobby, with_keys(server)};
    lobby.opened(1, "origin", {});
    const Hello hello{.game = race().info().identity, .match = pairing.player.match, .name = "ann"};
    ClientHandshake client{hello, {{pairing.player.password}, {pairing.player.ticket}}, [] { return Bytes{}; }};

    HandshakeOutcome outcome;
    for (int trips = 0; trips < 3 && !outcome; ++trips) {
        lobby.receive(1, meddler.pass(std::exchange(client.unsent(), {})), {});
        try {
            outcome = client.receive(meddler.pass(std::exchange(server.sent, {})));
        } catch (const DecodeError&) {
            break;
        }
    }
    const Accepted* accepted = outcome ? std::get_if<Accepted>(&*outcome) : nullptr;
    require(accepted != nullptr || meddler.has_meddled(), "a handshake that is left alone succeeds");
    require(accepted == nullptr || server.admitted, "only the server can accept a client");
    require(!server.admitted || encode(server.admitted->hello) == encode(hello),
            "the server reads the client's own hello");
    if (accepted != nullptr) send_stream(*accepted, *server.admitted, meddler);
}

}  // namespace instep::fuzz
