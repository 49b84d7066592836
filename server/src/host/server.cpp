#include <instep/server/server.hpp>

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "acceptor.hpp"
#include "load_control.hpp"
#include "lobby/match_directory.hpp"
#include "match_threads.hpp"
#include "net/stop_signals.hpp"
#include "operations/admin_api.hpp"
#include "operations/agones.hpp"
#include "operations/http.hpp"
#include "operations/status_pages.hpp"
#include "os/program.hpp"
#include "protocol/version.hpp"
#include "server_options.hpp"
#include "stagger.hpp"

namespace instep {
namespace {

/// Each join asks for a compressed snapshot, so joins must not outrun the threads that make them.
constexpr std::size_t max_job_backlog = 2048;
/// Each has a thread. So many can only be hooks that do not return.
constexpr std::size_t max_busy_hooks = 1024;

std::string_view who_may_join(const LobbyOptions& lobby) {
    if (lobby.ticket_keys.empty()) return lobby.password.empty() ? "anyone" : "password";
    return lobby.password.empty() ? "ticket" : "password and ticket";
}

}  // namespace

/// Everything here but `run` happens on one strand.
class Server::Core : public std::enable_shared_from_this<Core> {
public:
    Core(const std::shared_ptr<const Rules>& rules, const ServerOptions& options, Log& log, EventWriter& events,
         AnyServerHooks hooks)
        : services_{rules,
                    fit_server_options(*rules, options, log),
                    log,
                    events,
                    std::make_shared<MatchFactory>(rules, std::move(hooks), options.allowed_settings),
                    options.storage.state.empty() ? nullptr : std::make_unique<StateFolder>(options.storage.state)} {
        acceptor_.emplace(strand_, services_, [this](const Admission& admission) { return match_for(admission); });
        port_ = acceptor_->port();
        if (options_.metrics) {
            http_.emplace(strand_, *options_.metrics,
                          [this](const HttpRequest& request, const HttpServer::Respond& respond) {
                              respond(status_page(services_, request, is_draining()));
                          });
        }
        if (options_.admin.listen) admin_.emplace(strand_, services_, [this] { drain(false); });
        if (options_.handle_signals) {
            signals_.emplace(strand_, [this](StopSignal signal) { on_signal(signal); });
            leave_notes_on_crash();
        }
        if (options_.agones_port) agones_.emplace(strand_, *options_.agones_port, log);
        announce_listening();
        if (services_.state) strand_.post([this] { recover_matches(); });
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    int run() {
        threads_.run(shared_from_this());
        if (const std::size_t left = services_.hook_threads.finish(options_.step_limit); left > 0) {
            services_.log.error("hooks have not returned, and are left behind", {{"hooks", left}});
        }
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

    void post_suspend() {
        strand_.post([this] { suspend(); });
    }

    [[nodiscard]] const RunningMatches& running() const { return services_.running; }

private:
    using Matches = std::vector<std::shared_ptr<HostedMatch>>;

    void announce_listening() {
        Fields fields{{"port", port_}, {"access", who_may_join(options_.lobby)}};
        if (http_) fields.emplace_back("metrics_port", http_->port());
        if (admin_) fields.emplace_back("admin_port", admin_->port());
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

    std::variant<std::shared_ptr<HostedMatch>, Refusal> match_for(const Admission& admission) {
        const Hello& hello = admission.hello;
        if (const auto ban = services_.bans.find(admission.identity.id, admission.origin); ban && hello.link == 0) {
            return Refusal{Reason::denied, ban->message()};
        }
        auto found = directory_.find(hello);
        const auto* match = std::get_if<std::shared_ptr<HostedMatch>>(&found);
        if (match == nullptr || hello.link != 0) return found;
        if (!services_.connections.has_room_for_newcomer()) return Refusal{Reason::busy, "the server is full"};
        if (services_.quick_workers.backlog() > max_job_backlog || services_.hook_threads.busy() >= max_busy_hooks) {
            return Refusal{Reason::busy, "too many are joining at once"};
        }
        if (*match) return found;

        const ServerLimits& limits = options_.limits;
        if (is_draining()) return Refusal{Reason::draining, "the server is shutting down"};
        if (options_.once && created_ > 0) return Refusal{Reason::busy, "this server hosts only one match"};
        if (matches(false).size() >= limits.matches) return Refusal{Reason::busy, "the server has too many matches"};
        if (load_.percent() > limits.load_percent) return Refusal{Reason::busy, "the server is overloaded"};
        return host(plan_new_match(services_, hello.match));
    }

    void recover_matches() {
        for (MatchPlan& plan : plan_recovered_matches(services_)) {
            host(std::move(plan));
            acceptor_->expect_crowd();
        }
    }

    std::shared_ptr<HostedMatch> host(MatchPlan plan) {
        plan.number = created_++;
        plan.options.tick_phase =
            stagger(plan.number, plan.options.tick_rate.value_or(services_.rules->default_tick_rate()));
        HostedMatch::Handlers handlers{
            .on_end = [this] { strand_.post([this] { on_match_ended(); }); },
            .on_abandoned = [this] { strand_.post([this] { shut_down_if_idle(); }); },
            .on_over =
                [this](const HostedMatch& match) {
                    strand_.post([this, over = match.shared_from_this()] { on_match_over(*over); });
                }};
        auto match = std::make_shared<HostedMatch>(loop_, services_, std::move(plan), std::move(handlers));

        directory_.add(match->name(), match);
        match->start();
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

    void on_signal(StopSignal signal) {
        if (services_.state && signal != StopSignal::interrupt) return suspend();
        drain(signal == StopSignal::closing || is_draining());
    }

    void suspend() {
        if (!services_.state) return drain(true);
        if (!acceptor_) return;
        services_.log.info("suspending", {{"matches", matches(false).size()}});
        acceptor_.reset();  // First, or a client that dials again would be told that its seat is gone.
        drain_deadline_ = local_now();
        for (const auto& [name, match] : directory_.all()) match->suspend();
        threads_.drain(drain_deadline_);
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
        if (is_shut_down_ || !(is_draining() || options_.once) || !std::ranges::all_of(directory_.all(), is_abandoned))
            return;
        if (directory_.all().empty()) return shut_down();
        // The players of an abandoned match learn why when they dial again.
        last_call_.set(local_now() + TcpConnection::linger);
    }

    /// With these gone, the loop runs out of work once the last sockets have closed.
    void shut_down() {
        if (std::exchange(is_shut_down_, true)) return;
        acceptor_.reset();
        http_.reset();
        admin_.reset();
        last_call_.set(never);
        if (signals_) signals_->stop_waiting();
        if (agones_) agones_->shut_down();
        threads_.finish();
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
    std::optional<AdminApi> admin_;
    std::optional<StopSignals> signals_;
    std::optional<Agones> agones_;
    std::uint16_t port_ = 0;
    std::uint64_t created_ = 0;
    LocalTime drain_deadline_ = never;
    bool is_shut_down_ = false;
};

Server::Server(const std::shared_ptr<const Rules>& rules, const ServerOptions& options, Log& log, EventWriter& events,
               AnyServerHooks hooks)
    : core_{std::make_shared<Core>(rules, options, log, events, std::move(hooks))} {}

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

void Server::suspend() {
    core_->post_suspend();
}

std::optional<AnyMatchHandle> Server::match(const std::string& name) const {
    const std::shared_ptr<MatchMailbox> mailbox = core_->running().find(name);
    return mailbox ? std::optional{AnyMatchHandle{mailbox}} : std::nullopt;
}

}  // namespace instep
