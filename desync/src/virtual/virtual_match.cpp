#include <instep/desync/virtual_match.hpp>

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include <instep/sim/error.hpp>

#include "client_node.hpp"
#include "server_node.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t machine_stream = 2;
constexpr int max_drift_ppb = 100'000;
constexpr int max_uptime_seconds = 30 * 24 * 3600;

}  // namespace

std::optional<Duration> VirtualClientLog::clock_error_p99(Duration from_age) const {
    std::vector<Duration> errors;
    for (const ClockSample& sample : clock) {
        if (sample.age >= from_age) errors.push_back(std::chrono::abs(sample.error));
    }
    if (errors.empty()) return std::nullopt;
    std::ranges::sort(errors);
    return errors[errors.size() * 99 / 100];
}

struct AnyVirtualMatch::World {
    World(std::shared_ptr<const Rules> game_rules, const VirtualOptions& match_options, const AnyVirtualMatch& hooks)
        : rules{std::move(game_rules)},
          options{match_options},
          machines{options.seed, machine_stream},
          server{scheduler, *rules, options, hooks} {}

    /// The match closes its connections as it goes, and the clients at their other ends must still be there.
    ~World() { server.shut_down(); }

    [[nodiscard]] Match& first_match() const {
        if (server.matches().empty()) throw Error{"no client has reached the virtual match yet"};
        return server.matches().front()->match();
    }

    [[nodiscard]] LoggedMatch& match_of(std::size_t client) const {
        LoggedMatch* match = clients.at(client).match();
        if (match == nullptr) throw Error{"the virtual server has not accepted that client"};
        return *match;
    }

    std::shared_ptr<const Rules> rules;
    VirtualOptions options;
    Rng machines;
    Scheduler scheduler;
    ServerNode server;
    std::deque<ClientNode> clients;
};

AnyVirtualMatch::AnyVirtualMatch(std::shared_ptr<const Rules> rules, const VirtualOptions& options)
    : world_{std::make_unique<World>(std::move(rules), options, *this)} {
    for (std::size_t index = 0; index < options.clients; ++index) {
        VirtualClientOptions client{.session = options.session, .frames_per_second = options.frames_per_second};
        client.session.name = (options.bots ? "bot " : "player ") + std::to_string(index + 1);
        if (options.bots) client.session.bot = world_->machines.next();
        add_client(client);
    }
}

AnyVirtualMatch::~AnyVirtualMatch() = default;

std::size_t AnyVirtualMatch::add_client(const VirtualClientOptions& options) {
    World& world = *world_;
    const std::chrono::seconds uptime{world.machines.between(1, max_uptime_seconds)};
    const Duration fraction{world.machines.between(0, std::nano::den)};
    const double speed = 1 + world.machines.between(-max_drift_ppb, max_drift_ppb) * 1e-9;

    VirtualClientOptions filled = options;
    filled.link = options.link.value_or(world.options.link);
    filled.rules = options.rules ? options.rules : world.rules;
    filled.clock_start = options.clock_start.value_or(LocalTime{uptime + fraction});
    filled.clock_speed = options.clock_speed.value_or(speed);

    const std::size_t index = world.clients.size();
    world.clients.emplace_back(world.scheduler, world.server, filled, world.options,
                               [this, index](const AnyView& view) {
                                   if (on_frame) on_frame(index, view);
                               });
    return index;
}

void AnyVirtualMatch::run_for(Duration duration) {
    world_->scheduler.run_until(now() + duration);
}

bool AnyVirtualMatch::run_until(const std::function<bool()>& done, Duration limit) {
    for (Duration waited{}; !done(); waited += 1ms) {
        if (waited >= limit) return false;
        run_for(1ms);
    }
    return true;
}

bool AnyVirtualMatch::run_to_end(Duration limit) {
    const auto is_over = [&] {
        const auto is_match_over = [](const auto& logged) { return logged->match().is_over(); };
        return std::ranges::all_of(world_->server.matches(), is_match_over) &&
               std::ranges::none_of(world_->clients, &ClientNode::is_running);
    };
    return run_until(is_over, limit);
}

Duration AnyVirtualMatch::now() const {
    return world_->scheduler.now();
}

void AnyVirtualMatch::cut(std::size_t client, Duration duration) {
    world_->clients.at(client).cut(duration);
}

void AnyVirtualMatch::reset_connection(std::size_t client) {
    world_->clients.at(client).reset_connection();
}

void AnyVirtualMatch::change_port(std::size_t client) {
    world_->clients.at(client).change_port();
}

void AnyVirtualMatch::set_round_trip(std::size_t client, Duration round_trip) {
    world_->clients.at(client).set_round_trip(round_trip);
}

void AnyVirtualMatch::freeze(std::size_t client, Duration duration) {
    world_->clients.at(client).freeze(duration);
}

void AnyVirtualMatch::suspend(std::size_t client, Duration duration, bool clock_counts) {
    cut(client, duration);
    freeze(client, duration);
    if (!clock_counts) world_->clients.at(client).set_clock(duration, 0s);
}

void AnyVirtualMatch::jump_clock(std::size_t client, Duration forwards) {
    world_->clients.at(client).set_clock(0s, forwards);
}

void AnyVirtualMatch::set_clock_speed(std::size_t client, double speed) {
    world_->clients.at(client).set_clock(0s, 0s, speed);
}

void AnyVirtualMatch::kill(std::size_t client) {
    world_->clients.at(client).kill();
}

void AnyVirtualMatch::freeze_server(Duration duration) {
    world_->server.asleep_until = std::max(world_->server.asleep_until, now() + duration);
}

void AnyVirtualMatch::restart_server(Duration downtime, bool loses_power) {
    world_->server.restart(downtime, loses_power);
}

Match& AnyVirtualMatch::control() {
    return world_->first_match();
}

void AnyVirtualMatch::drain(Duration grace) {
    for (const auto& logged : world_->server.matches()) logged->match().drain(world_->server.now() + grace);
}

std::size_t AnyVirtualMatch::client_count() const {
    return world_->clients.size();
}

Session& AnyVirtualMatch::client(std::size_t client) {
    return world_->clients.at(client).session();
}

AnyView AnyVirtualMatch::update(std::size_t client) {
    ClientNode& node = world_->clients.at(client);
    return node.session().update(node.now());
}

std::optional<Duration> AnyVirtualMatch::clock_error(std::size_t client) {
    return world_->clients.at(client).clock_error();
}

const VirtualClientLog& AnyVirtualMatch::client_log(std::size_t client) const {
    return world_->clients.at(client).log();
}

const Match& AnyVirtualMatch::match() const {
    return world_->first_match();
}

const Match& AnyVirtualMatch::match_of(std::size_t client) const {
    return world_->match_of(client).match();
}

const VirtualServerLog& AnyVirtualMatch::server_log_of(std::size_t client) const {
    return world_->match_of(client).log();
}

const VirtualServerLog& AnyVirtualMatch::server_log() const {
    return world_->server.log();
}

}  // namespace instep
