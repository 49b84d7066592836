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

/// Answers GET requests, on its strand.
class HttpServer {
public:
    using Pages = std::function<HttpReply(std::string_view path)>;

    HttpServer(const Strand& strand, const Address& address, Pages pages);
    ~HttpServer();

    [[nodiscard]] std::uint16_t port() const { return listener_.port(); }

private:
    struct Exchange;
    void accept(TcpConnection connection);
    void receive(std::list<Exchange>::iterator exchange, ByteView bytes);

    Strand strand_;
    Pages pages_;
    std::list<Exchange> exchanges_;
    TcpListener listener_;
};

/// One request with a JSON body. `on_reply` is called once, within two seconds, and may destroy the call.
class HttpCall {
public:
    struct Request {
        std::string method;
        std::string path;
        std::string body;
    };

    HttpCall(const Strand& strand, const Address& address, const Request& request,
             std::function<void(const HttpReply&)> on_reply);
    ~HttpCall();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace instep
