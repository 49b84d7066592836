#include "load.hpp"

#include <algorithm>

#include <instep/sim/error.hpp>

#include "load_client.hpp"
#include "os/clock.hpp"
#include "os/program.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr Duration arrival_gap = 2ms;
constexpr Duration check_interval = 100ms;
/// One departure in this many takes the whole match with it.
constexpr std::uint32_t departures_per_match = 32;

/// Starts the clients, replaces them if asked to, and ends the run.
class LoadClients {
public:
    LoadClients(EventLoop& loop, const Rules& rules, const LoadOptions& options)
        : context_{rules, options, Strand{loop}}, options_{options}, rng_{options.seed} {
        arrivals_.set(local_now());
    }

    [[nodiscard]] const LoadResult& result() const { return context_.result; }

private:
    void arrive() {
        if (clients_.size() % match_size_ == 0) matches_.push_back(new_match());
        clients_.emplace_back();
        replace_client(clients_.size() - 1);

        const LocalTime now = local_now();
        if (clients_.size() < size_) return arrivals_.set(now + arrival_gap);
        end_ = now + options_.duration;
        checks_.set(now + check_interval);
        if (options_.stay) departures_.set(now);
    }

    void depart() {
        const std::size_t index = rng_.below(static_cast<std::uint32_t>(clients_.size()));
        if (rng_.below(departures_per_match) == 0) {
            replace_match(index / match_size_);
        } else {
            if (rng_.below(2) == 0) clients_[index]->leave();
            replace_client(index);
        }
        departures_.set(local_now() + *options_.stay / std::ssize(clients_));
    }

    void check() {
        const LocalTime now = local_now();
        for (const auto& client : clients_) client->check_silence(now);
        if (now < end_ && context_.active > 0) return checks_.set(std::min(now + check_interval, end_));
        departures_.set(never);
        for (const auto& client : clients_) client->leave();
    }

    /// They come before its spectators, who cannot create a match. The last match may have fewer.
    [[nodiscard]] std::size_t players_in(std::size_t match) const {
        return std::min(options_.per_match, options_.clients - match * options_.per_match);
    }

    std::shared_ptr<SharedMatch> new_match() {
        return std::make_shared<SharedMatch>(options_.prefix + "-" + std::to_string(++matches_made_));
    }

    void replace_client(std::size_t index) {
        const bool spectates = index % match_size_ >= players_in(index / match_size_);
        clients_[index] = std::make_unique<LoadClient>(context_, matches_[index / match_size_], rng_.next(), spectates);
    }

    void replace_match(std::size_t match) {
        matches_[match] = new_match();
        const std::size_t first = match * match_size_;
        for (std::size_t index = first; index < std::min(first + match_size_, clients_.size()); ++index) {
            clients_[index]->leave();
            replace_client(index);
        }
    }

    LoadContext context_;
    const LoadOptions& options_;
    /// Both count players and spectators.
    std::size_t match_size_ = options_.per_match + options_.spectators;
    std::size_t size_ = options_.clients + ((options_.clients - 1) / options_.per_match + 1) * options_.spectators;
    Rng rng_;
    std::vector<std::shared_ptr<SharedMatch>> matches_;
    std::vector<std::unique_ptr<LoadClient>> clients_;
    std::size_t matches_made_ = 0;
    LocalTime end_;
    Timer arrivals_{context_.strand, [this] { arrive(); }};
    Timer departures_{context_.strand, [this] { depart(); }};
    Timer checks_{context_.strand, [this] { check(); }};
};

}  // namespace

LoadResult run_load(const Rules& rules, const LoadOptions& options) {
    if (options.clients < 1) throw Error{"a load needs at least one client"};
    if (options.per_match < 1 || options.per_match > max_seats) throw Error{"a match holds 1 to 64 players"};
    allow_many_sockets();
    EventLoop loop;
    LoadOptions fitted = options;
    fitted.per_match = std::min(options.per_match, rules.max_players());
    LoadClients clients{loop, rules, fitted};
    loop.finish();
    loop.run();
    return clients.result();
}

}  // namespace instep
