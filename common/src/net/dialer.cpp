#include <algorithm>
#include <deque>
#include <list>

#include "os/clock.hpp"
#include "os/system.hpp"
#include "socket.hpp"

namespace instep {
namespace {

bool is_ipv6(const Address& address) {
    return address.host.contains(':');
}

/// Keeps each family's order, and starts with the family that the system put first.
std::deque<Address> alternate_families(std::deque<Address> addresses) {
    for (auto next = addresses.begin(); next != addresses.end() && next + 1 != addresses.end(); ++next) {
        const auto other = std::find_if(next + 1, addresses.end(),
                                        [&](const Address& address) { return is_ipv6(address) != is_ipv6(*next); });
        if (other != addresses.end()) std::rotate(next + 1, other, other + 1);
    }
    return addresses;
}

}  // namespace

struct TcpDialer::State : std::enable_shared_from_this<State> {
    State(Strand on_strand, Address to, Handler handler, DialOrder dial_order)
        : strand{std::move(on_strand)},
          address{std::move(to)},
          on_done{std::move(handler)},
          order{std::move(dial_order)} {}

    void start(Duration timeout) {
        deadline.set(local_now() + timeout);
        auto on_resolved = [weak = weak_from_this()](asio::error_code error, const auto& found) {
            if (const auto self = weak.lock(); self && !self->is_done) self->add_addresses(found, error);
        };
        resolver.async_resolve(address.host, std::to_string(address.port), asio::ip::tcp::resolver::numeric_service,
                               on(strand, std::move(on_resolved)));
        if (order.first) untried.push_back(*order.first);
        try_next();
    }

    void add_addresses(const asio::ip::tcp::resolver::results_type& found, asio::error_code error) {
        is_resolved = true;
        if (error && !last_error) last_error = error;
        for (const auto& entry : found) {
            Address next{entry.endpoint().address().to_string(), address.port};
            if (std::ranges::count(order.last, next) == 0) untried.push_back(std::move(next));
        }
        untried = alternate_families(std::move(untried));
        untried.insert(untried.end(), order.last.begin(), order.last.end());
        if (!is_in_head_start) try_next();
    }

    void try_next() {
        is_in_head_start = false;
        std::erase_if(untried, [this](const Address& next) { return std::ranges::count(tried, next) > 0; });
        if (untried.empty()) return is_resolved && racing.empty() ? fail(last_error) : void();

        tried.push_back(untried.front());
        const auto socket = racing.emplace(racing.end(), strand.state().context.get_executor());
        auto on_connected = [weak = weak_from_this(), socket](asio::error_code error) {
            const auto self = weak.lock();
            if (!self || self->is_done) return;
            if (!error) return self->finish(make_connection(self->strand, std::move(*socket)), "");
            self->last_error = error;
            self->racing.erase(socket);
            self->try_next();
        };
        socket->async_connect({asio::ip::make_address(tried.back().host), tried.back().port},
                              on(strand, std::move(on_connected)));
        is_in_head_start = true;
        head_start.set(local_now() + order.head_start);
    }

    void fail(asio::error_code error) {
        finish({}, "cannot connect to " + to_string(address) + ": " + error_text(error));
    }

    void finish(TcpConnection connection, const std::string& failure) {
        const auto keep_alive = shared_from_this();
        is_done = true;
        deadline.set(never);
        head_start.set(never);
        racing.clear();
        on_done(std::move(connection), failure);
    }

    Strand strand;
    Address address;
    Handler on_done;
    DialOrder order;
    asio::ip::tcp::resolver resolver{strand.state().context};
    std::deque<Address> untried;
    std::vector<Address> tried;
    std::list<Socket> racing;
    asio::error_code last_error;
    bool is_resolved = false;
    bool is_in_head_start = false;
    bool is_done = false;
    Timer head_start{strand, [this] { try_next(); }};
    Timer deadline{strand, [this] { fail(asio::error::timed_out); }};
};

TcpDialer::TcpDialer(const Strand& strand, const Address& address, Duration timeout, Handler on_done, DialOrder order)
    : state_{std::make_shared<State>(strand, address, std::move(on_done), std::move(order))} {
    state_->start(timeout);
}

TcpDialer::~TcpDialer() = default;

const std::vector<Address>& TcpDialer::tried() const {
    return state_->tried;
}

}  // namespace instep
