#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <instep/server/match.hpp>

namespace instep {

using Counter = std::atomic<std::uint64_t>;

class Histogram {
public:
    /// The buckets' upper bounds, in rising order.
    explicit Histogram(std::vector<Duration> bounds) : bounds_{std::move(bounds)}, counts_(bounds_.size() + 1) {}

    void add(Duration value);
    /// Its samples in Prometheus' text format.
    [[nodiscard]] std::string samples(std::string_view name) const;

private:
    std::vector<Duration> bounds_;
    std::vector<Counter> counts_;
    Counter sum_us_ = 0;
};

struct MatchSummary {
    std::string name;
    MatchPhase phase = MatchPhase::waiting;
    Tick tick = 0;
    std::size_t players = 0;
    /// Seats kept for players who may come back.
    std::size_t reserved = 0;
    std::size_t spectators = 0;
    std::uint64_t desyncs = 0;
    std::string id;
    bool is_paused = false;
    std::vector<ClientInfo> clients;
};

/// What --metrics serves. Any thread may update it.
class Metrics {
public:
    Metrics();

    void set_match(std::uint64_t number, const MatchSummary& summary);
    void remove_match(std::uint64_t number);
    void count_refusal(Reason reason) { ++refusals_.at(static_cast<std::size_t>(reason)); }

    [[nodiscard]] std::string prometheus_text(std::size_t connections, bool draining) const;
    /// Clients' names and addresses are only for the operator.
    [[nodiscard]] std::string matches_json(bool with_clients) const;

    Histogram tick_lateness;
    Histogram round_trip;
    Counter inputs = 0;
    Counter late_inputs = 0;
    Counter desyncs = 0;
    Counter unconfirmed_desyncs = 0;
    Counter stuck_steps = 0;
    Counter slowed_matches = 0;
    Counter matches_started = 0;
    Counter matches_failed = 0;
    Counter stored_bytes = 0;
    Counter files_lost = 0;

private:
    [[nodiscard]] std::map<std::uint64_t, MatchSummary> matches() const;

    std::array<Counter, static_cast<std::size_t>(Reason::count)> refusals_{};
    mutable std::mutex mutex_;
    std::map<std::uint64_t, MatchSummary> matches_;
};

}  // namespace instep
