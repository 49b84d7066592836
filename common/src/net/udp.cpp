#include "udp.hpp"

#include <array>
#include <utility>

#include <asio/ip/v6_only.hpp>

#include <instep/sim/error.hpp>

#include "os/system.hpp"
#include "receiver.hpp"

namespace instep {
namespace {

constexpr std::size_t max_datagram_bytes = 1500;
/// Then the strand lets others run.
constexpr int max_reads_at_once = 32;
/// A tick's datagrams from a thousand clients. The system may give less.
constexpr int listening_buffer_bytes = 1 << 20;

}  // namespace

struct UdpSocket::State : std::enable_shared_from_this<State> {
    State(Strand on_strand, const asio::ip::udp::endpoint& at, Handler handler)
        : strand{std::move(on_strand)},
          endpoint{at},
          on_datagram{std::move(handler)},
          socket{strand.state().context.get_executor(), at.protocol()} {
        socket.non_blocking(true);
    }

    void listen() {
#ifdef _WIN32
        socket.set_option(asio::detail::socket_option::boolean<SOL_SOCKET, SO_EXCLUSIVEADDRUSE>{true});
#endif
        if (endpoint.address().is_v6()) socket.set_option(asio::ip::v6_only{false});
        socket.set_option(DatagramSocket::receive_buffer_size{listening_buffer_bytes});
        socket.bind(endpoint);
    }

    void await() {
        socket.async_wait(DatagramSocket::wait_read, on(strand, [weak = weak_from_this()](asio::error_code /*error*/) {
                              if (const auto self = weak.lock()) self->read();
                          }));
    }

    void read() {
        std::array<std::byte, max_datagram_bytes> buffer;  // NOLINT(*-member-init): written first
        for (int reads = 0; reads < max_reads_at_once && is_wanted; ++reads) {
            asio::ip::udp::endpoint sender;
            const auto [size, arrived, error] = receiver.receive(buffer, &sender);
            if (error == asio::error::would_block) break;
            // An error is about one datagram: it was too large, or an earlier one found its port closed.
            if (!error) on_datagram(address_of(sender), ByteView{buffer}.first(size), arrived);
        }
        if (is_wanted) await();
    }

    Strand strand;
    const asio::ip::udp::endpoint endpoint;
    Handler on_datagram;
    DatagramSocket socket;
    Receiver<DatagramSocket> receiver{socket};
    bool is_wanted = true;
};

UdpSocket::UdpSocket(const Strand& strand, Role role, const Address& address, Handler on_datagram) {
    try {
        const asio::ip::udp::endpoint endpoint{asio::ip::make_address(address.host), address.port};
        state_ = std::make_shared<State>(strand, endpoint, std::move(on_datagram));
        if (role == Role::listen) {
            state_->listen();
        } else {
            state_->socket.connect(endpoint);
        }
    } catch (const asio::system_error& error) {
        throw Error{"cannot use UDP at " + to_string(address) + ": " + error_text(error.code())};
    }
    state_->await();
}

UdpSocket::~UdpSocket() {
    state_->is_wanted = false;
}

void UdpSocket::send(ByteView datagram) const {
    asio::error_code ignored;
    state_->socket.send(asio::buffer(datagram.data(), datagram.size()), 0, ignored);
}

bool UdpSocket::send(const Address& to, ByteView datagram) const {
    asio::error_code ignored;
    asio::ip::address host = asio::ip::make_address(to.host, ignored);
    const asio::ip::address ours = state_->endpoint.address();
    if (host.is_v4() && ours == asio::ip::address_v6::any()) host = make_address_v6(asio::ip::v4_mapped, host.to_v4());
    if (host.is_v4() != ours.is_v4()) return false;
    state_->socket.send_to(asio::buffer(datagram.data(), datagram.size()), {host, to.port}, 0, ignored);
    return true;
}

}  // namespace instep
