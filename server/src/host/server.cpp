#include <instep/server/server.hpp>

#include <algorithm>

#include <instep/sim/error.hpp>

#include "acceptor.hpp"
#include "load_control.hpp"
#include "lobby/match_directory.hpp"
#include "match_threads.hpp"
#include "net/stop_signals.hpp"
#include "operations/agones.hpp"
#include "operations/http.hpp"
#include "os/program.hpp"
#include "protocol/crypto.hpp"
#include "protocol/version.hpp"
#include "stagger.hpp"

namespace instep {
namespace {

/// Each join asks for a compressed snapshot, so joins must not outrun the threads that make them.
constexpr std::size_t max_job_backlog = 2048;
/// For the listeners, the metrics' connections, reports, the standard streams and the game's own files.
constexpr std::size_t spare_descriptors = 64;

std::uint64_t random_seed() {
    std::uint64_t seed = 0;
    random_bytes(std::as_writable_bytes(std::span{&seed, 1}));
    return seed >> 11U;  // 53 bits, which any JSON reader keeps exactly.
}

/// Throws `Error` for a bad option, and lowers the limit on connections to what the system will give.
ServerOptions checked(const Rules& rules, ServerOptions options, Log& log) {
    if (options.threads < 1) throw Error{"a server needs at least one thread"};
    check_match_options(rules, options.match);
    // So that bad settings fail now, not at the first join.
    static_cast<void>(rules.start(0, options.match.tick_rate.value_or(rules.default_tick_rate()),
                                  options.match.settings.value_or(rules.default_settings())));

    const std::size_t descriptors = descriptor_limit().value_or(SIZE_MAX);
    const std::size_t reserved = spare_descriptors + (options.storage.replays.empty() ? 0 : options.limits.matches);
    const std::size_t connections = descriptors - std::min(reserved, descriptors / 2);
    if (connections < options.limits.connections) {
        log.warning("too few descriptors for max-connections, which is lowered; raise `ulimit -n` or LimitNOFILE",
                    {{"descriptors", descriptors}, {"max_connections", connections}});
        options.limits.connections = connections;
    }
    return options;
}

std::string_view who_may_join(const LobbyOptions& lobby) {
    if (lobby.ticket_keys.empty()) return lobby.password.empty() ? "anyone" : "password";
    return lobby.password.empty() ? "ticket" : "password and ticket";
}

}  // namespace

/// Everything here but `run` happens on one strand.
class Server::Core : public std::enable_shared_from_this<Core> {
public:
    Core(const std::shared_ptr<const Rules>& rules, ServerOptions options, Log& log, EventWriter& events)
        : services_{rules, checked(*rules, std::move(options), log), log, events} {
        acceptor_.emplace(strand_, services_, [this](const Hello& hello) { return match_for(hello); });
        port_ = acceptor_->port();
        if (options_.metrics) {
            http_.emplace(strand_, *options_.metrics, [this](std::string_view path) { return page(path); });
        }
        if (options_.handle_signals) signals_.emplace(strand_, [this](bool urgent) { drain(urgent || is_draining()); });
        if (options_.agones_port) agones_.emplace(strand_, *options_.agones_port, log);
        announce_listening();
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    int run() {
        threads_.run(shared_from_this());
        services_.quick_workers.finish();
        services_.slow_workers.finish();
        services_.storage.finish();
        signals_.reset();
        services_.log.info("stopped");

        if (options_.once && services_.metrics.matches_failed > 0) return exit_failure;
        return services_.metrics.desyncs > 0 ? exit_desync : exit_in_sync;
    }

    void post_drain(bool at_once) {
        strand_.post([this, at_once] { drain(at_once); });
    }

private:
    using Matches = std::vector<std::shared_ptr<HostedMatch>>;

    void announce_listening() {
        Fields fields{{"port", port_}, {"access", who_may_join(options_.lobby)}};
        if (http_) fields.emplace_back("metrics_port", http_->port());
        services_.events.write("listening", fields);

        const GameIdentity& game = services_.rules->info().identity;
        fields.insert(fields.begin(), {"host", options_.listen.host});
        fields.insert(fields.end(), {{"game", game.name}, {"version", game.version}, {"instep", library_version()}});
        services_.log.info("listening", fields);
        if (who_may_join(options_.lobby) == "anyone" && !is_loopback(options_.listen.host)) {
            services_.log.warning("anyone who can reach this port may join; set INSTEP_PASSWORD or INSTEP_TICKET_KEYS");
        }
    }

    /// Oldest first.
    [[nodiscard]] Matches matches(bool ended) const {
        Matches found;
        for (const auto& [name, match] : directory_.all()) {
            if (match->has_ended() == ended) found.push_back(match);
        }
        std::ranges::sort(found, {}, &HostedMatch::number);
        return found;
    }

    [[nodiscard]] bool is_draining() const { return drain_deadline_ != never; }

    std::variant<std::shared_ptr<HostedMatch>, Refusal> match_for(const Hello& hello) {
        auto found = directory_.find(hello);
        const auto* match = std::get_if<std::shared_ptr<HostedMatch>>(&found);
        if (match == nullptr || hello.link != 0) return found;
        if (!services_.connections.has_room_for_newcomer()) return Refusal{Reason::busy, "the server is full"};
        if (services_.quick_workers.backlog() > max_job_backlog) {
            return Refusal{Reason::busy, "too many are joining at once"};
        }
        if (*match) return found;

        const ServerLimits& limits = options_.limits;
        if (is_draining()) return Refusal{Reason::draining, "the server is shutting down"};
        if (options_.once && created_ > 0) return Refusal{Reason::busy, "this server hosts only one match"};
        if (matches(false).size() >= limits.matches) return Refusal{Reason::busy, "the server has too many matches"};
        if (load_.percent() > limits.load_percent) return Refusal{Reason::busy, "the server is overloaded"};
        return create_match(hello.match);
    }

    std::shared_ptr<HostedMatch> create_match(const std::string& name) {
        MatchOptions options = options_.match;
        options.name = name;
        options.seed = options_.seed.value_or(random_seed());
        options.tick_phase = stagger(created_, options.tick_rate.value_or(services_.rules->default_tick_rate()));
        HostedMatch::Handlers handlers{
            .on_end = [this] { strand_.post([this] { on_match_ended(); }); },
            .on_abandoned = [this] { strand_.post([this] { shut_down_if_idle(); }); },
            .on_over =
                [this](const HostedMatch& match) {
                    strand_.post([this, over = match.shared_from_this()] { on_match_over(*over); });
                }};
        auto match =
            std::make_shared<HostedMatch>(loop_, services_, std::move(options), created_++, std::move(handlers));

        directory_.add(name, match);
        threads_.watch(match);
        load_.start();
        if (agones_) agones_->match_started();
        return match;
    }

    void on_match_ended() {
        if (agones_) agones_->match_ended();
        if (matches(false).empty()) load_.stop();
        // Those that only delayed spectators keep alive do not count as matches, so they need a limit of their own.
        const Matches ended = matches(true);
        for (std::size_t extra = 0; extra + options_.limits.matches < ended.size(); ++extra) {
            ended[extra]->drain(local_now());
        }
    }

    void on_match_over(const HostedMatch& match) {
        directory_.remove(match.name(), match);
        threads_.forget(match);
        shut_down_if_idle();
    }

    void drain(bool at_once) {
        if (!acceptor_) return;
        const Duration grace = at_once ? Duration{} : options_.drain_limit;
        services_.log.info("draining",
                           {{"matches", matches(false).size()}, {"seconds", grace / std::chrono::seconds{1}}});
        drain_deadline_ = std::min(drain_deadline_, local_now() + grace);
        if (agones_) agones_->drain();
        for (const auto& [name, match] : directory_.all()) match->drain(drain_deadline_);
        threads_.drain(drain_deadline_);
        shut_down_if_idle();
    }

    void shut_down_if_idle() {
        const auto is_abandoned = [](const auto& entry) { return entry.second->is_abandoned(); };
        if (!acceptor_ || !(is_draining() || options_.once) || !std::ranges::all_of(directory_.all(), is_abandoned))
            return;
        if (directory_.all().empty()) return shut_down();
        // The players of an abandoned match learn why when they dial again.
        last_call_.set(local_now() + TcpConnection::linger);
    }

    /// With these gone, the loop runs out of work once the last sockets have closed.
    void shut_down() {
        if (!acceptor_) return;
        acceptor_.reset();
        http_.reset();
        last_call_.set(never);
        if (signals_) signals_->stop_waiting();
        if (agones_) agones_->shut_down();
        threads_.finish();
    }

    [[nodiscard]] HttpReply page(std::string_view path) const {
        const Metrics& metrics = services_.metrics;
        if (path == "/metrics") {
            return {200, metrics.prometheus_text(services_.connections.total(), is_draining()),
                    "text/plain; version=0.0.4; charset=utf-8"};
        }
        if (path == "/matches") return {200, metrics.matches_json(), "application/json"};
        if (path != "/healthz") return {404, "the pages are /metrics, /healthz and /matches\n"};
        if (metrics.stuck_steps > 0) return {503, "stuck\n"};
        // A draining server is healthy: a failed check would get it killed in the middle of its matches.
        return {200, is_draining() ? "draining\n" : "ok\n"};
    }

    Services services_;
    const ServerOptions& options_ = services_.options;
    EventLoop loop_{options_.threads};
    Strand strand_{loop_};
    MatchThreads threads_{loop_, services_};
    MatchDirectory<HostedMatch> directory_;
    LoadControl load_{strand_, services_, [this] { return matches(false); }};
    Timer last_call_{strand_, [this] { shut_down(); }};
    std::optional<Acceptor> acceptor_;
    std::optional<HttpServer> http_;
    std::optional<StopSignals> signals_;
    std::optional<Agones> agones_;
    std::uint16_t port_ = 0;
    std::uint64_t created_ = 0;
    LocalTime drain_deadline_ = never;
};

Server::Server(const std::shared_ptr<const Rules>& rules, ServerOptions options, Log& log, EventWriter& events)
    : core_{std::make_shared<Core>(rules, std::move(options), log, events)} {}

Server::~Server() = default;

std::uint16_t Server::port() const {
    return core_->port();
}

int Server::run() {
    return core_->run();
}

void Server::drain() {
    core_->post_drain(false);
}

void Server::stop() {
    core_->post_drain(true);
}

}  // namespace instep
