#pragma once

#include "host/services.hpp"
#include "http.hpp"

namespace instep {

/// What --metrics serves, to anyone.
[[nodiscard]] inline HttpReply status_page(const Services& services, const HttpRequest& request, bool is_draining) {
    if (request.method != "GET") return {400, "expected an HTTP GET request\n"};
    const std::string& path = request.path;
    const Metrics& metrics = services.metrics;
    if (path == "/metrics") {
        return {200, metrics.prometheus_text(services.connections.total(), is_draining),
                "text/plain; version=0.0.4; charset=utf-8"};
    }
    if (path == "/matches") return {200, metrics.matches_json(false), "application/json"};
    if (path != "/healthz") return {404, "the pages are /metrics, /healthz and /matches\n"};
    if (metrics.stuck_steps > 0) return {503, "stuck\n"};
    // A draining server is healthy: a failed check would get it killed in the middle of its matches.
    return {200, is_draining ? "draining\n" : "ok\n"};
}

}  // namespace instep
