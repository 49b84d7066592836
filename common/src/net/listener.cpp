#include <algorithm>
#include <cerrno>
#include <list>
#include <vector>

#include <asio/ip/v6_only.hpp>

#include <instep/sim/error.hpp>

#include "os/clock.hpp"
#include "os/system.hpp"
#include "socket.hpp"

namespace instep {
namespace {

using asio::ip::tcp;

/// A failed accept leaves its connection queued, so trying again at once would spin.
constexpr Duration accept_retry = std::chrono::milliseconds{100};

asio::error_code listen(tcp::acceptor& acceptor, const tcp::endpoint& endpoint) {
#ifdef _WIN32
    // SO_REUSEADDR there would let a second server take the same port.
    using PortOption = asio::detail::socket_option::boolean<SOL_SOCKET, SO_EXCLUSIVEADDRUSE>;
#else
    using PortOption = tcp::acceptor::reuse_address;
#endif
    try {
        acceptor.open(endpoint.protocol());
        acceptor.set_option(PortOption{true});
        if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only{false});
        acceptor.bind(endpoint);
        acceptor.listen();
        return {};
    } catch (const asio::system_error& error) {
        return error.code();
    }
}

/// Whether this machine just lacks that kind of address, as one without IPv6 lacks localhost's ::1.
bool is_unavailable(asio::error_code error) {
    // asio has no name for this error, and its category never equals a std::errc.
#ifdef _WIN32
    constexpr int address_not_available = WSAEADDRNOTAVAIL;
#else
    constexpr int address_not_available = EADDRNOTAVAIL;
#endif
    return error == asio::error::address_family_not_supported ||
           error == asio::error_code{address_not_available, asio::error::get_system_category()};
}

}  // namespace

std::string origin_of(const std::string& numeric_host) {
    asio::error_code is_not_ipv6;
    const asio::ip::address_v6 host = asio::ip::make_address_v6(numeric_host, is_not_ipv6);
    if (is_not_ipv6 || host.is_loopback()) return numeric_host;
    auto prefix = host.to_bytes();
    std::fill(prefix.begin() + 8, prefix.end(), std::uint8_t{0});
    return asio::ip::address_v6{prefix}.to_string() + "/64";
}

std::string checked_origin(const std::string& text) {
    const std::string_view prefix = "/64";
    asio::error_code is_not_numeric;
    const asio::ip::address host = asio::ip::make_address(
        text.substr(0, text.size() - (text.ends_with(prefix) ? prefix.size() : 0)), is_not_numeric);
    if (is_not_numeric) throw Error{"expected a numeric address, such as 192.0.2.7"};
    return origin_of(host.to_string());
}

struct TcpListener::State : std::enable_shared_from_this<State> {
    State(Strand on_strand, Handlers its_handlers) : strand{std::move(on_strand)}, handlers{std::move(its_handlers)} {}

    asio::error_code bind(const Address& address) {
        asio::error_code error;
        std::vector<asio::ip::address> hosts;
        tcp::resolver resolver{strand.state().context};
        for (const auto& entry : resolver.resolve(address.host, "0", tcp::resolver::passive, error)) {
            const asio::ip::address host = entry.endpoint().address();
            if (std::ranges::find(hosts, host) == hosts.end()) hosts.push_back(host);
        }
        port = address.port;
        for (const asio::ip::address& host : hosts) {
            tcp::acceptor acceptor{strand.state().context};
            error = listen(acceptor, {host, port});
            if (is_unavailable(error) && host == asio::ip::address_v6::any()) {
                acceptor = tcp::acceptor{strand.state().context};
                error = listen(acceptor, {tcp::v4(), port});
            }
            if (is_unavailable(error)) continue;
            if (error) return error;
            port = acceptor.local_endpoint().port();
            acceptors.push_back(std::move(acceptor));
        }
        return acceptors.empty() ? error : asio::error_code{};
    }

    void accept(tcp::acceptor& acceptor) {
        auto on_accept = [weak = weak_from_this(), &acceptor](asio::error_code error, Socket socket) {
            const auto self = weak.lock();
            if (!self) return;
            if (error) return self->pause(acceptor, error);
            self->accept(acceptor);
            self->handlers.on_accept(make_connection(self->strand, std::move(socket)));
        };
        acceptor.async_accept(strand.state().context.get_executor(), on(strand, std::move(on_accept)));
    }

    void pause(tcp::acceptor& acceptor, asio::error_code error) {
        paused.push_back(&acceptor);
        retry.set(local_now() + accept_retry);
        handlers.on_error(error_text(error));
    }

    void resume() {
        for (tcp::acceptor* acceptor : std::exchange(paused, {})) accept(*acceptor);
    }

    Strand strand;
    Handlers handlers;
    std::uint16_t port = 0;
    std::list<tcp::acceptor> acceptors;
    std::vector<tcp::acceptor*> paused;
    Timer retry{strand, [this] { resume(); }};
};

TcpListener::TcpListener(const Strand& strand, const Address& address, Handlers handlers)
    : state_{std::make_shared<State>(strand, std::move(handlers))} {
    if (const asio::error_code error = state_->bind(address)) {
        throw Error{"cannot listen on " + to_string(address) + ": " + error_text(error)};
    }
    for (tcp::acceptor& acceptor : state_->acceptors) state_->accept(acceptor);
}

TcpListener::~TcpListener() = default;

std::vector<Address> TcpListener::addresses() const {
    std::vector<Address> bound;
    for (const tcp::acceptor& acceptor : state_->acceptors) bound.push_back(address_of(acceptor.local_endpoint()));
    return bound;
}

std::uint16_t TcpListener::port() const {
    return state_->port;
}

}  // namespace instep
