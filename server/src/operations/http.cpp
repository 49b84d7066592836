#include "http.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "http_reader.hpp"
#include "os/clock.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr Duration request_timeout = std::chrono::seconds{5};
constexpr Duration handler_timeout = std::chrono::minutes{1};
constexpr std::size_t max_request_bytes = std::size_t{64} << 10U;
constexpr std::size_t max_reply_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_exchanges = 16;

/// `head` is the message's first lines, each with its line break.
std::string finish_message(std::string_view head, std::string_view content_type, std::string_view body) {
    return fmt::format("{}Content-Type: {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", head, content_type,
                       body.size(), body);
}

}  // namespace

struct HttpServer::Exchange : std::enable_shared_from_this<Exchange> {
    TcpConnection connection;
    HttpReader request{HTTP_REQUEST, max_request_bytes};
    bool is_being_handled = false;
    std::optional<Timer> timeout;
};

HttpServer::HttpServer(const Strand& strand, const Address& address, Handler handle)
    : strand_{strand},
      handle_{std::move(handle)},
      listener_{strand,
                address,
                {.on_accept = [this](TcpConnection connection) { accept(std::move(connection)); },
                 .on_error = [](const std::string& /*the game's listener reports the same*/) {}}} {}

HttpServer::~HttpServer() = default;

void HttpServer::accept(TcpConnection connection) {
    // The oldest goes, so that idle connections cannot lock out a health check.
    if (exchanges_.size() == max_exchanges) {
        const auto idle = std::ranges::find(exchanges_, false, &Exchange::is_being_handled);
        Exchange& oldest = **(idle == exchanges_.end() ? exchanges_.begin() : idle);
        oldest.connection.abort();
        remove(oldest);
    }
    Exchange& exchange = *exchanges_.emplace_back(std::make_shared<Exchange>());
    exchange.timeout.emplace(strand_, [this, &exchange] { remove(exchange); });
    exchange.timeout->set(local_now() + request_timeout);
    exchange.connection = std::move(connection);
    exchange.connection.start({.on_bytes = [this, &exchange](ByteView bytes, LocalTime) { receive(exchange, bytes); },
                               .on_closed = [this, &exchange](const std::string&) { remove(exchange); }});
}

void HttpServer::receive(Exchange& exchange, ByteView bytes) {
    if (exchange.is_being_handled) return;
    HttpReader& reader = exchange.request;
    const HttpReader::Progress progress = reader.add(bytes);
    if (progress == HttpReader::Progress::more) return;
    if (progress == HttpReader::Progress::invalid) {
        return reply(exchange, {400, "expected an HTTP request of at most 64 KiB\n"});
    }
    exchange.is_being_handled = true;
    exchange.timeout->set(local_now() + handler_timeout);
    const auto respond = [this, strand = strand_, weak = exchange.weak_from_this()](HttpReply answer) {
        strand.post([this, weak, answer = std::move(answer)] {
            if (const auto waiting = weak.lock()) reply(*waiting, answer);
        });
    };
    handle_({llhttp_method_name(reader.method()), reader.target().substr(0, reader.target().find('?')), reader.body(),
             reader.authorization(), exchange.connection.peer().host},
            respond);
}

void HttpServer::reply(Exchange& exchange, const HttpReply& reply) {
    const std::string head = fmt::format(
        "HTTP/1.1 {} {}\r\n{}", reply.status, llhttp_status_name(static_cast<llhttp_status_t>(reply.status)),
        reply.status == HTTP_STATUS_UNAUTHORIZED ? "WWW-Authenticate: Bearer\r\n" : "");
    exchange.connection.send(bytes_of(finish_message(head, reply.content_type, reply.body)));
    remove(exchange);
}

void HttpServer::remove(const Exchange& exchange) {
    std::erase_if(exchanges_, [&](const auto& each) { return each.get() == &exchange; });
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
    HttpReader reply{HTTP_RESPONSE, max_reply_bytes};
};

HttpCall::HttpCall(const Strand& strand, const Address& address, const HttpRequest& request, Duration patience,
                   std::function<void(const HttpReply&)> on_reply)
    : state_{std::make_unique<State>()} {
    std::string head = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", request.method, request.path, to_string(address));
    if (!request.authorization.empty()) head += "Authorization: " + request.authorization + "\r\n";
    std::string text = finish_message(head, "application/json", request.body);

    State* const state = state_.get();
    state->on_reply = std::move(on_reply);
    state->timeout.emplace(strand, [state] { state->finish({.body = "timed out"}); });
    state->timeout->set(local_now() + patience);
    state->dialer.emplace(strand, address, patience,
                          [state, text = std::move(text)](TcpConnection connection, const std::string& failure) {
                              if (!connection) return state->finish({.body = failure});
                              state->send(std::move(connection), text);
                          });
}

HttpCall::~HttpCall() = default;

}  // namespace instep
