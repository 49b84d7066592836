#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "net/tcp.hpp"

// HTTP on our own event loop, one request to a connection.

namespace instep {

struct HttpReply {
    /// 0 if no reply came, and then the body says why.
    int status = 0;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
};

struct HttpRequest {
    std::string method;
    /// Without its query.
    std::string path;
    std::string body;
    /// The header of that name, or empty.
    std::string authorization;
    /// Whom a server got it from.
    std::string host;
};

/// Answers requests, on its strand.
class HttpServer {
public:
    /// Call it once, from any thread, within a minute. It must not outlive the event loop.
    using Respond = std::function<void(HttpReply reply)>;
    using Handler = std::function<void(const HttpRequest& request, const Respond& respond)>;

    HttpServer(const Strand& strand, const Address& address, Handler handle);
    ~HttpServer();

    [[nodiscard]] std::uint16_t port() const { return listener_.port(); }
    [[nodiscard]] const Strand& strand() const { return strand_; }

private:
    struct Exchange;
    void accept(TcpConnection connection);
    void receive(Exchange& exchange, ByteView bytes);
    void reply(Exchange& exchange, const HttpReply& reply);
    void remove(const Exchange& exchange);

    Strand strand_;
    Handler handle_;
    std::list<std::shared_ptr<Exchange>> exchanges_;
    TcpListener listener_;
};

/// One request with a JSON body. `on_reply` is called once, within `patience`, and may destroy the call.
class HttpCall {
public:
    HttpCall(const Strand& strand, const Address& address, const HttpRequest& request, Duration patience,
             std::function<void(const HttpReply&)> on_reply);
    ~HttpCall();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace instep
