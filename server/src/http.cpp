#include "http.hpp"

#include <optional>
#include <sstream>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <instep/common/clock.hpp>
#include <instep/common/text.hpp>

namespace instep {
namespace {

namespace http = boost::beast::http;

constexpr Duration request_timeout = std::chrono::seconds{5};
constexpr Duration reply_timeout = std::chrono::seconds{2};
constexpr std::size_t max_exchanges = 16;
/// Beast itself stops a header at 8 KiB.
constexpr std::size_t max_body_bytes = std::size_t{64} << 10U;
constexpr unsigned http_1_1 = 11;

/// Assembles one message from slices of a stream.
template <bool IsRequest>
class MessageReader {
public:
    enum class Progress { more, done, invalid };

    MessageReader() {
        parser_.eager(true);
        parser_.body_limit(max_body_bytes);
    }

    Progress add(ByteView bytes) {
        unparsed_.append(text_of(bytes));
        boost::beast::error_code error;
        while (!unparsed_.empty() && !error && !parser_.is_done()) {
            unparsed_.erase(0, parser_.put(boost::asio::buffer(unparsed_), error));
        }
        if (parser_.is_done()) return Progress::done;
        const bool is_waiting = !error || error == http::error::need_more;
        return is_waiting && unparsed_.size() <= max_body_bytes ? Progress::more : Progress::invalid;
    }

    [[nodiscard]] const auto& message() const { return parser_.get(); }

private:
    http::parser<IsRequest, http::string_body> parser_;
    std::string unparsed_;
};

using RequestReader = MessageReader<true>;
using ReplyReader = MessageReader<false>;

template <class Message>
std::string finish_message(Message message, const std::string& content_type, const std::string& body) {
    message.set(http::field::content_type, content_type);
    message.keep_alive(false);
    message.content_length(body.size());
    std::ostringstream text;
    text << message.base() << body;
    return text.str();
}

}  // namespace

struct HttpServer::Exchange {
    TcpConnection connection;
    RequestReader request;
    std::optional<Timer> timeout;
};

HttpServer::HttpServer(const Strand& strand, const Address& address, Pages pages)
    : strand_{strand},
      pages_{std::move(pages)},
      listener_{strand,
                address,
                {.on_accept = [this](TcpConnection connection) { accept(std::move(connection)); },
                 .on_error = [](const std::string& /*the game's listener reports the same*/) {}}} {}

HttpServer::~HttpServer() = default;

void HttpServer::accept(TcpConnection connection) {
    // The oldest goes, so that idle connections cannot lock out a health check.
    if (exchanges_.size() == max_exchanges) {
        exchanges_.front().connection.abort();
        exchanges_.pop_front();
    }
    const auto exchange = exchanges_.emplace(exchanges_.end());
    exchange->timeout.emplace(strand_, [this, exchange] { exchanges_.erase(exchange); });
    exchange->timeout->set(local_now() + request_timeout);
    exchange->connection = std::move(connection);
    exchange->connection.start({.on_bytes = [this, exchange](ByteView bytes, LocalTime) { receive(exchange, bytes); },
                                .on_closed = [this, exchange](const std::string&) { exchanges_.erase(exchange); }});
}

void HttpServer::receive(std::list<Exchange>::iterator exchange, ByteView bytes) {
    const RequestReader::Progress progress = exchange->request.add(bytes);
    if (progress == RequestReader::Progress::more) return;

    HttpReply reply{.status = 400, .body = "expected an HTTP GET request\n"};
    const auto& request = exchange->request.message();
    if (progress == RequestReader::Progress::done && request.method() == http::verb::get) {
        const std::string_view target{request.target().data(), request.target().size()};
        reply = pages_(target.substr(0, target.find('?')));
    }
    http::response<http::string_body> response{static_cast<http::status>(reply.status), http_1_1};
    exchange->connection.send(bytes_of(finish_message(std::move(response), reply.content_type, reply.body)));
    exchanges_.erase(exchange);
}

struct HttpCall::State {
    void send(TcpConnection dialled, const std::string& request) {
        connection = std::move(dialled);
        connection.start({.on_bytes = [this](ByteView bytes, LocalTime) { receive(bytes); },
                          .on_closed = [this](const std::string& reason) { finish({.body = reason}); }});
        connection.send(bytes_of(request));
    }

    void receive(ByteView bytes) {
        const ReplyReader::Progress progress = reply.add(bytes);
        if (progress == ReplyReader::Progress::more) return;
        if (progress == ReplyReader::Progress::invalid) return finish({.body = "the reply is not HTTP"});
        finish({.status = static_cast<int>(reply.message().result_int()), .body = reply.message().body()});
    }

    void finish(const HttpReply& result) {
        dialer.reset();
        timeout.reset();
        connection = {};
        const auto callback = std::move(on_reply);
        callback(result);
    }

    std::function<void(const HttpReply&)> on_reply;
    std::optional<TcpDialer> dialer;
    std::optional<Timer> timeout;
    TcpConnection connection;
    ReplyReader reply;
};

HttpCall::HttpCall(const Strand& strand, const Address& address, const Request& request,
                   std::function<void(const HttpReply&)> on_reply)
    : state_{std::make_unique<State>()} {
    http::request<http::string_body> message{http::string_to_verb(request.method), request.path, http_1_1};
    message.set(http::field::host, to_string(address));
    std::string text = finish_message(std::move(message), "application/json", request.body);

    State* const state = state_.get();
    state->on_reply = std::move(on_reply);
    state->timeout.emplace(strand, [state] { state->finish({.body = "timed out"}); });
    state->timeout->set(local_now() + reply_timeout);
    state->dialer.emplace(strand, address, reply_timeout,
                          [state, text = std::move(text)](TcpConnection connection, const std::string& failure) {
                              if (!connection) return state->finish({.body = failure});
                              state->send(std::move(connection), text);
                          });
}

HttpCall::~HttpCall() = default;

}  // namespace instep
