#include "http.hpp"

#include <optional>

#include <fmt/format.h>

#include "http_reader.hpp"
#include "os/clock.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr Duration request_timeout = std::chrono::seconds{5};
constexpr Duration reply_timeout = std::chrono::seconds{2};
constexpr std::size_t max_exchanges = 16;

/// `head` is the message's first lines, each with its line break.
std::string finish_message(std::string_view head, std::string_view content_type, std::string_view body) {
    return fmt::format("{}Content-Type: {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", head, content_type,
                       body.size(), body);
}

}  // namespace

struct HttpServer::Exchange {
    TcpConnection connection;
    HttpReader request{HTTP_REQUEST};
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
    const HttpReader::Progress progress = exchange->request.add(bytes);
    if (progress == HttpReader::Progress::more) return;

    HttpReply reply{.status = 400, .body = "expected an HTTP GET request\n"};
    if (progress == HttpReader::Progress::done && exchange->request.method() == HTTP_GET) {
        const std::string_view target = exchange->request.target();
        reply = pages_(target.substr(0, target.find('?')));
    }
    const std::string head =
        fmt::format("HTTP/1.1 {} {}\r\n", reply.status, llhttp_status_name(static_cast<llhttp_status_t>(reply.status)));
    exchange->connection.send(bytes_of(finish_message(head, reply.content_type, reply.body)));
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
        const HttpReader::Progress progress = reply.add(bytes);
        if (progress == HttpReader::Progress::more) return;
        if (progress == HttpReader::Progress::invalid) return finish({.body = "the reply is not HTTP"});
        finish({.status = reply.status(), .body = reply.body()});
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
    HttpReader reply{HTTP_RESPONSE};
};

HttpCall::HttpCall(const Strand& strand, const Address& address, const Request& request,
                   std::function<void(const HttpReply&)> on_reply)
    : state_{std::make_unique<State>()} {
    const std::string head =
        fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", request.method, request.path, to_string(address));
    std::string text = finish_message(head, "application/json", request.body);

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
