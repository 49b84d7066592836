#pragma once

#include <cstdint>
#include <functional>

#include "host/services.hpp"
#include "http.hpp"

namespace instep {

/// The operator's HTTP API, as docs/admin.md gives it. Use it on its strand.
class AdminApi {
public:
    /// Starts listening. `drain` is called on the strand.
    AdminApi(const Strand& strand, Services& services, std::function<void()> drain);

    [[nodiscard]] std::uint16_t port() const { return http_.port(); }

private:
    void handle(const HttpRequest& request, const HttpServer::Respond& respond);

    Services& services_;
    std::function<void()> drain_;
    HttpServer http_;
};

}  // namespace instep
