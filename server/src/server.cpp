#include <instep/server/server.hpp>

#include <map>
#include <thread>

#include <instep/common/build.hpp>
#include <instep/common/program.hpp>
#include <instep/sim/error.hpp>

#include "agones.hpp"
#include "front_door.hpp"
#include "http.hpp"
#include "load_gauge.hpp"
#include "stagger.hpp"

namespace instep {
namespace {

/// Each join asks for a compressed snapshot, so joins must not outrun the thread that makes them.
constexpr std::size_t max_job_backlog = 2048;

std::uint64_t random_seed() {
    std::uint64_t seed = 0;
    random_bytes(std::as_writable_bytes(std::span{&seed, 1}));
    return seed >> 11U;  // 53 bits, which any JSON reader keeps exactly.
}

}  // namespace

/// Everything here but `run` happens on one strand.
class Server::Host {
public:
    Host(std::shared_ptr<const Rules> rules, ServerOptions options, Log& log, EventWriter& events)
        : services_{std::move(rules), std::move(options), log, events} {
        if (options_.threads < 1) throw Error{"a server needs at least one thread"};
        static_cast<void>(services_.rules->start(0, tick_rate(), settings()));  // Fails now, not at the first join.

        door_.emplace(strand_, services_, [this](const Hello& hello) { return match_for(hello); });
        port_ = door_->port();
        Fields ports{{"port", port_}};
        if (options_.metrics) {
            http_.emplace(strand_, *options_.metrics, [this](std::string_view path) { return page(path); });
            ports.emplace_back("metrics_port", http_->port());
        }
        if (options_.handle_signals) signals_.emplace(strand_, [this](bool urgent) { on_signal(urgent); });
        if (options_.agones_port) agones_.emplace(strand_, *options_.agones_port, log);

        events.write("listening", ports);
        ports.insert(ports.begin(), {"host", options_.listen.host});
        ports.emplace_back("game", services_.rules->info().identity.name);
        ports.emplace_back("version", services_.rules->info().identity.version);
        ports.emplace_back("instep", library_version());
        log.info("listening", ports);
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    int run() {
        std::vector<std::thread> threads;
        for (int more = 1; more < options_.threads; ++more) threads.emplace_back([this] { serve(); });
        serve();
        for (std::thread& thread : threads) thread.join();
        services_.jobs.finish();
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
    [[nodiscard]] int tick_rate() const {
        return options_.match.tick_rate.value_or(services_.rules->default_tick_rate());
    }
    [[nodiscard]] Bytes settings() const {
        return options_.match.settings.value_or(services_.rules->default_settings());
    }

    void serve() {
        while (true) {
            try {
                return loop_.run();
            } catch (const std::exception& error) {
                services_.faults.warning("unexpected error", {{"reason", error.what()}});
            }
        }
    }

    std::shared_ptr<HostedMatch> match_for(const Hello& hello) {
        const auto found = matches_.find(hello.match);
        if (hello.link != 0) {
            if (found == matches_.end()) throw Refusal{Reason::seat_lost, "the match is over"};
            return found->second;
        }
        if (!services_.connections.has_room_for_newcomer()) throw Refusal{Reason::busy, "the server is full"};
        if (services_.jobs.backlog() > max_job_backlog) throw Refusal{Reason::busy, "too many are joining at once"};
        if (found != matches_.end()) return found->second;

        if (draining_) throw Refusal{Reason::draining, "the server is shutting down"};
        if (options_.once && created_ > 0) throw Refusal{Reason::busy, "this server hosts only one match"};
        if (matches_.size() >= options_.limits.matches) throw Refusal{Reason::busy, "the server has too many matches"};
        if (load_.percent() > options_.limits.load_percent) throw Refusal{Reason::busy, "the server is overloaded"};
        return create_match(hello.match);
    }

    std::shared_ptr<HostedMatch> create_match(const std::string& name) {
        MatchOptions match = options_.match;
        match.name = name;
        match.seed = options_.seed.value_or(random_seed());
        match.tick_phase = stagger(created_++, tick_rate());
        const auto on_over = [this, name] { strand_.post([this, name] { remove_match(name); }); };

        if (matches_.empty()) load_.start();
        if (agones_) agones_->match_started();
        return matches_[name] = std::make_shared<HostedMatch>(loop_, services_, std::move(match), on_over);
    }

    void remove_match(const std::string& name) {
        matches_.erase(name);
        if (agones_) agones_->match_ended();
        if (!matches_.empty()) return;
        load_.stop();
        if (draining_ || options_.once) shut_down();
    }

    void on_signal(bool urgent) { drain(urgent || draining_); }

    void drain(bool at_once) {
        if (!door_) return;
        const Duration grace = at_once ? Duration{} : options_.drain_limit;
        services_.log.info("draining", {{"matches", matches_.size()}, {"seconds", grace / std::chrono::seconds{1}}});
        draining_ = true;
        drain_deadline_ = std::min(drain_deadline_, local_now() + grace);
        if (agones_) agones_->drain();
        for (const auto& [name, match] : matches_) match->drain(drain_deadline_);
        if (matches_.empty()) shut_down();
    }

    /// With these gone, the loop runs out of work once the last sockets have closed.
    void shut_down() {
        door_.reset();
        http_.reset();
        if (signals_) signals_->stop_waiting();
        if (agones_) agones_->shut_down();
        loop_.finish();
    }

    [[nodiscard]] HttpReply page(std::string_view path) const {
        const Metrics& metrics = services_.metrics;
        if (path == "/metrics") {
            return {200, metrics.prometheus_text(services_.connections.total(), draining_),
                    "text/plain; version=0.0.4; charset=utf-8"};
        }
        if (path == "/matches") return {200, metrics.matches_json(), "application/json"};
        // A draining server is healthy: a failed check would get it killed in the middle of its matches.
        if (path == "/healthz") return {200, draining_ ? "draining\n" : "ok\n"};
        return {404, "the pages are /metrics, /healthz and /matches\n"};
    }

    Services services_;
    const ServerOptions& options_ = services_.options;
    EventLoop loop_{options_.threads};
    Strand strand_{loop_};
    LoadGauge load_{strand_, options_.threads};
    std::map<std::string, std::shared_ptr<HostedMatch>> matches_;
    std::optional<FrontDoor> door_;
    std::optional<HttpServer> http_;
    std::optional<StopSignals> signals_;
    std::optional<Agones> agones_;
    std::uint16_t port_ = 0;
    std::uint64_t created_ = 0;
    bool draining_ = false;
    LocalTime drain_deadline_ = never;
};

Server::Server(std::shared_ptr<const Rules> rules, ServerOptions options, Log& log, EventWriter& events)
    : host_{std::make_unique<Host>(std::move(rules), std::move(options), log, events)} {}

Server::~Server() = default;

std::uint16_t Server::port() const {
    return host_->port();
}

int Server::run() {
    return host_->run();
}

void Server::drain() {
    host_->post_drain(false);
}

void Server::stop() {
    host_->post_drain(true);
}

}  // namespace instep
