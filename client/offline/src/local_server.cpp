#include <instep/offline/local_server.hpp>

namespace instep {
namespace {

constexpr const char* loopback = "127.0.0.1";

/// Windows cannot connect to the address that means "all of them".
std::string reachable_host(const std::string& listening_on) {
    return listening_on == "0.0.0.0" || listening_on == "::" ? loopback : listening_on;
}

}  // namespace

ServerOptions LocalServer::default_options() {
    ServerOptions options;
    options.listen = {loopback, 0};
    options.threads = 1;
    options.limits.load_percent = 100;  // Drawing counts towards it.
    return options;
}

LocalServer::LocalServer(const std::shared_ptr<const Rules>& rules, const ServerOptions& options,
                         const AnyServerHooks& hooks)
    : log_{LogLevel::info, hooks.log},
      server_{rules, options, log_, events_, hooks},
      address_{to_string(Address{reachable_host(options.listen.host), server_.port()})},
      running_{std::async(std::launch::async, [this] { return server_.run(); })} {}

LocalServer::~LocalServer() {
    server_.stop();
    running_.wait();
}

}  // namespace instep
