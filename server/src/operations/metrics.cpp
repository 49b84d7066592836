#include "metrics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <instep/common/log.hpp>

#include "os/clock.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// Prometheus' text format. No label holds anything that a client chose.
class Exposition {
public:
    void family(std::string_view name, std::string_view type, std::string_view help, std::string_view samples) {
        text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n{3}", name, help, type, samples);
    }
    void gauge(std::string_view name, std::string_view help, std::uint64_t value) {
        family(name, "gauge", help, fmt::format("{} {}\n", name, value));
    }
    void counter(std::string_view name, std::string_view help, std::uint64_t value) {
        family(name, "counter", help, fmt::format("{} {}\n", name, value));
    }
    void histogram(std::string_view name, std::string_view help, const Histogram& values) {
        family(name, "histogram", help, values.samples(name));
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
};

}  // namespace

void Histogram::add(Duration value) {
    const auto bucket = static_cast<std::size_t>(std::ranges::lower_bound(bounds_, value) - bounds_.begin());
    counts_[bucket].fetch_add(1, std::memory_order_relaxed);
    sum_us_.fetch_add(static_cast<std::uint64_t>(std::max(value, 0ns) / 1us), std::memory_order_relaxed);
}

std::string Histogram::samples(std::string_view name) const {
    std::string text;
    std::uint64_t total = 0;
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
        total += counts_[bucket];
        const std::string bound = bucket < bounds_.size() ? fmt::format("{}", in_seconds(bounds_[bucket])) : "+Inf";
        text += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, bound, total);
    }
    const double sum = static_cast<double>(sum_us_) / std::micro::den;
    return text + fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, sum, total);
}

Metrics::Metrics()
    : tick_lateness{{125us, 250us, 500us, 1ms, 2ms, 4ms, 8ms, 16ms, 32ms, 125ms, 1s}},
      round_trip{{5ms, 10ms, 20ms, 40ms, 60ms, 80ms, 120ms, 160ms, 250ms, 500ms, 1s}} {}

void Metrics::set_match(std::uint64_t number, const MatchSummary& summary) {
    const std::scoped_lock lock{mutex_};
    matches_[number] = summary;
}

void Metrics::remove_match(std::uint64_t number) {
    const std::scoped_lock lock{mutex_};
    matches_.erase(number);
}

std::map<std::uint64_t, MatchSummary> Metrics::matches() const {
    const std::scoped_lock lock{mutex_};
    return matches_;
}

std::string Metrics::prometheus_text(std::size_t connections, bool draining) const {
    std::size_t running = 0;
    std::size_t clients = 0;
    for (const auto& [number, match] : matches()) {
        if (match.phase < MatchPhase::ended) ++running;
        clients += match.players + match.spectators;
    }
    std::string refusals;
    for (std::size_t reason = 0; reason < refusals_.size(); ++reason) {
        refusals += fmt::format("instep_refusals_total{{reason=\"{}\"}} {}\n", reason_name(static_cast<Reason>(reason)),
                                refusals_[reason].load());
    }

    Exposition out;
    out.histogram("instep_tick_lateness_seconds", "From a turn being due to its last socket write.", tick_lateness);
    out.histogram("instep_round_trip_seconds", "Each client's round trip, once a second.", round_trip);
    out.gauge("instep_matches", "Matches, waiting or running.", running);
    out.gauge("instep_clients", "Connected players and spectators.", clients);
    out.gauge("instep_connections", "TCP connections, handshakes included.", connections);
    out.gauge("instep_draining", "1 once the server has been told to stop.", draining ? 1 : 0);
    out.gauge("instep_stuck_steps", "Calls into the game that have not returned for two seconds.", stuck_steps);
    out.gauge("instep_slowed_matches", "Matches that run slowly to leave time for older ones.", slowed_matches);
    out.gauge("instep_stored_bytes", "Replays and reports on disk.", stored_bytes);
    out.counter("instep_inputs_total", "Inputs received.", inputs);
    out.counter("instep_late_inputs_total", "Inputs that missed their turn.", late_inputs);
    out.counter("instep_desyncs_total", "Times that a client's state differed.", desyncs);
    out.counter("instep_unconfirmed_desyncs_total", "Desyncs claimed with no state to show.", unconfirmed_desyncs);
    out.counter("instep_matches_started_total", "Matches that reached tick 0.", matches_started);
    out.counter("instep_matches_failed_total", "Matches whose game threw or got stuck.", matches_failed);
    out.counter("instep_files_lost_total", "Replays and reports not written in full.", files_lost);
    out.family("instep_refusals_total", "counter", "Connections refused or dropped.", refusals);
    out.family("process_cpu_seconds_total", "counter", "Processor time used.",
               fmt::format("process_cpu_seconds_total {}\n", in_seconds(process_cpu_time())));
    return out.text();
}

std::string Metrics::matches_json(bool with_clients) const {
    std::vector<Fields> list;
    for (const auto& [number, match] : matches()) {
        if (match.phase >= MatchPhase::ended) continue;
        list.push_back({{"match", match.name},
                        {"id", match.id},
                        {"started", match.phase == MatchPhase::running},
                        {"paused", match.is_paused},
                        {"tick", match.tick},
                        {"players", match.players},
                        {"reserved", match.reserved},
                        {"spectators", match.spectators},
                        {"desyncs", match.desyncs}});
        if (!with_clients) continue;
        std::vector<Fields> clients;
        clients.reserve(match.clients.size());
        for (const ClientInfo& client : match.clients) {
            clients.push_back({{"client", client.number},
                               {"seat", client.seat},
                               {"name", client.name},
                               {"id", client.id},
                               {"address", client.origin},
                               {"connected", client.connected},
                               {"round_trip_ms", in_milliseconds(client.round_trip)}});
        }
        list.back().emplace_back("clients", std::move(clients));
    }
    return json_value(std::move(list)) + '\n';
}

}  // namespace instep
