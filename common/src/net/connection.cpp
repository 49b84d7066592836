#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include <asio/write.hpp>

#include "os/clock.hpp"
#include "os/system.hpp"
#include "receiver.hpp"

namespace instep {
namespace {

constexpr std::size_t max_read_bytes = std::size_t{32} << 10U;
/// A peer is steady once something has arrived before each of this many polls in a row.
constexpr int polls_until_steady = 16;

void tune(Socket& socket) {
    asio::error_code ignored;  // These fail only if the peer has already gone, which the first read will report.
    socket.set_option(asio::ip::tcp::no_delay{true}, ignored);
    socket.non_blocking(true, ignored);
#ifdef TCP_NOTSENT_LOWAT
    // The kernel would otherwise take megabytes, behind which turns would wait and a slow reader would hide.
    const int max_unsent_in_kernel = 32 << 10;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_in_kernel, sizeof(int));
#endif
}

Address peer_of(const Socket& socket) {
    asio::error_code ignored;
    return address_of(socket.remote_endpoint(ignored));
}

}  // namespace

/// What a `Breaker` shares with the connection. The lock keeps it from using a descriptor that has been closed.
struct TcpConnection::Breaker::Descriptor {
    std::mutex mutex;
    std::optional<Socket::native_handle_type> handle;
    std::shared_ptr<const void> token;
};

void TcpConnection::Breaker::shut_down() const {
    const auto descriptor = descriptor_.lock();
    if (!descriptor) return;
    const std::scoped_lock lock{descriptor->mutex};
    if (descriptor->handle) ::shutdown(*descriptor->handle, Socket::shutdown_both);
    descriptor->token.reset();
}

/// Pending operations own this, so it outlives the TcpConnection for as long as closing takes.
class TcpConnection::State : public std::enable_shared_from_this<State> {
public:
    State(Strand strand, Socket socket)
        : strand_{std::move(strand)}, socket_{std::move(socket)}, peer_{peer_of(socket_)} {
        tune(socket_);
        descriptor_->handle = socket_.native_handle();
    }

    ~State() { abort(); }

    void start(Handlers handlers) {
        handlers_ = std::move(handlers);
        await_bytes();
    }

    void poll() {
        if (abandoned_) return;
        if (receiver_.lets_few_bytes_wait()) read();
        steady_polls_ = std::exchange(has_heard_, false) ? std::min(steady_polls_ + 1, polls_until_steady) : 0;
        receiver_.let_few_bytes_wait(steady_polls_ == polls_until_steady);
    }

    void send(ByteView bytes) {
        if (bytes.empty() || !socket_.is_open()) return;
        if (!writing_.empty()) return append(queued_, bytes);
        asio::error_code error;
        const std::size_t sent = socket_.write_some(asio::buffer(bytes.data(), bytes.size()), error);
        // The read reports a broken stream, after delivering the peer's last words.
        if (sent == bytes.size() || (error && error != asio::error::would_block)) return;
        append(queued_, bytes.subspan(sent));
        write();
    }

    void close() {
        abandoned_ = true;
        if (!socket_.is_open()) return;
        // Closing with unread bytes would reset the stream, and the peer could lose what was last sent to it.
        deadline_.emplace(strand_, [this] { abort(); });
        deadline_->set(local_now() + linger);
        if (writing_.empty()) end_sending();
        if (!reading_) await_bytes();
    }

    void abort() {
        abandoned_ = true;
        deadline_.reset();
        const std::scoped_lock lock{descriptor_->mutex};
        asio::error_code ignored;
        socket_.close(ignored);
        descriptor_->handle.reset();
        descriptor_->token.reset();
    }

    void hold(std::shared_ptr<const void> token) {
        const std::scoped_lock lock{descriptor_->mutex};
        descriptor_->token = std::move(token);
    }

    [[nodiscard]] Breaker breaker() const { return Breaker{descriptor_}; }

    void hand_over(const Strand& strand, std::function<void(TcpConnection)> adopt) {
        move_ = Move{strand, std::move(adopt)};
        asio::error_code ignored;
        if (!is_in_handler_) socket_.cancel(ignored);  // Ends the wait for bytes, which belongs to this strand.
    }

    [[nodiscard]] std::size_t unsent() const { return writing_.size() + queued_.size(); }
    [[nodiscard]] const Address& peer() const { return peer_; }
    [[nodiscard]] const Socket& socket() const { return socket_; }

private:
    struct Move {
        Strand strand;
        std::function<void(TcpConnection)> adopt;
    };

    void await_bytes() {
        reading_ = true;
        socket_.async_wait(Socket::wait_read, on(strand_, [self = shared_from_this()](asio::error_code /*error*/) {
                               self->on_readable();
                           }));
    }

    void on_readable() {
        is_in_handler_ = true;
        if (!move_) read();
        is_in_handler_ = false;
        if (!socket_.is_open()) return;
        if (!move_) return await_bytes();
        reading_ = false;
        if (writing_.empty()) move();
    }

    void read() {
        // On the stack, where it is in the cache whichever connection reads.
        std::array<std::byte, max_read_bytes> buffer;  // NOLINT(*-member-init): written first
        const auto [size, arrived, error] = receiver_.receive(buffer);
        if (error == asio::error::would_block) return;
        if (error) {
            const bool tell = !abandoned_;
            abort();
            if (tell) handlers_.on_closed(error == asio::error::eof ? "closed by the peer" : error_text(error));
            return;
        }
        has_heard_ = true;
        if (!abandoned_) handlers_.on_bytes(ByteView{buffer}.first(size), arrived);
    }

    void write() {
        std::swap(writing_, queued_);
        asio::async_write(socket_, asio::buffer(writing_),
                          on(strand_, [self = shared_from_this()](asio::error_code error, std::size_t /*size*/) {
                              self->on_written(error);
                          }));
    }

    void on_written(asio::error_code error) {
        writing_ = Bytes{};
        if (error) queued_.clear();
        if (!queued_.empty()) return write();
        if (move_) return reading_ ? void() : move();
        if (abandoned_) return end_sending();
        if (!error && handlers_.on_drained) handlers_.on_drained();
    }

    /// No operation is pending, so the old strand will not touch this again.
    void move() {
        Move next = *std::exchange(move_, std::nullopt);
        strand_ = next.strand;
        next.strand.post([self = shared_from_this(), adopt = std::move(next.adopt)] { adopt(TcpConnection{self}); });
    }

    void end_sending() {
        asio::error_code ignored;
        socket_.shutdown(Socket::shutdown_send, ignored);
    }

    // What every tick touches comes first, to share cache lines.
    Bytes writing_;
    Bytes queued_;
    Strand strand_;
    Socket socket_;
    Receiver<Socket> receiver_{socket_};
    int steady_polls_ = 0;
    /// Since the last poll.
    bool has_heard_ = false;
    bool reading_ = false;
    bool is_in_handler_ = false;
    /// The owner wants no more calls.
    bool abandoned_ = false;
    Handlers handlers_;
    std::optional<Move> move_;

    Address peer_;
    std::shared_ptr<Breaker::Descriptor> descriptor_ = std::make_shared<Breaker::Descriptor>();
    std::optional<Timer> deadline_;
};

TcpConnection make_connection(const Strand& strand, Socket socket) {
    return TcpConnection{std::make_shared<TcpConnection::State>(strand, std::move(socket))};
}

TcpConnection& TcpConnection::operator=(TcpConnection&& other) noexcept {
    const TcpConnection replaced{std::exchange(state_, std::move(other.state_))};
    return *this;
}

TcpConnection::~TcpConnection() {
    if (state_) state_->close();
}

void TcpConnection::start(Handlers handlers) {
    state_->start(std::move(handlers));
}

void TcpConnection::poll() {
    state_->poll();
}

void TcpConnection::send(ByteView bytes) {
    state_->send(bytes);
}

std::size_t TcpConnection::unsent() const {
    return state_->unsent();
}

void TcpConnection::hold_while_open(std::shared_ptr<const void> token) {
    state_->hold(std::move(token));
}

void TcpConnection::abort() {
    std::exchange(state_, nullptr)->abort();
}

TcpConnection::Breaker TcpConnection::breaker() const {
    return state_->breaker();
}

void TcpConnection::hand_over(const Strand& strand, std::function<void(TcpConnection)> adopt) && {
    std::exchange(state_, nullptr)->hand_over(strand, std::move(adopt));
}

const Address& TcpConnection::peer() const {
    return state_->peer();
}

bool TcpConnection::has_no_delay() const {
    asio::ip::tcp::no_delay option;
    state_->socket().get_option(option);
    return option.value();
}

}  // namespace instep
