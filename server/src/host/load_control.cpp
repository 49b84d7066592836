#include "load_control.hpp"

#include <algorithm>
#include <thread>

namespace instep {
namespace {

constexpr Duration planning_interval = std::chrono::milliseconds{250};

std::vector<MatchLoad> loads_of(const std::vector<std::shared_ptr<HostedMatch>>& matches) {
    const LocalTime now = local_now();
    std::vector<MatchLoad> loads;
    loads.reserve(matches.size());
    for (const auto& match : matches) loads.push_back({now - match->created(), match->demand()});
    return loads;
}

}  // namespace

LoadControl::LoadControl(const Strand& strand, Services& services, Matches matches)
    : services_{services},
      matches_{std::move(matches)},
      capacity_{static_cast<double>(
          std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, services.options.threads))},
      timer_{strand, [this] { update(); }} {}

void LoadControl::start() {
    if (std::exchange(is_running_, true)) return;
    measured_at_ = local_now();
    cpu_before_ = process_cpu_time();
    timer_.set(measured_at_ + planning_interval);
}

void LoadControl::stop() {
    is_running_ = false;
    timer_.set(never);
    cpu_load_ = 0;
    services_.metrics.slowed_matches = 0;
}

int LoadControl::percent() const {
    const double load = std::max(cpu_load_, expected_load(loads_of(matches_()), capacity_));
    return static_cast<int>(100 * std::min(load / capacity_, 1.0));
}

void LoadControl::update() {
    const LocalTime now = local_now();
    timer_.set(now + planning_interval);
    if (now - measured_at_ >= std::chrono::seconds{1}) {
        const Duration cpu = process_cpu_time();
        cpu_load_ =
            in_seconds(cpu - std::exchange(cpu_before_, cpu)) / in_seconds(now - std::exchange(measured_at_, now));
    }

    const auto matches = matches_();
    const std::vector<double> shares = plan_shares(loads_of(matches), capacity_);
    for (std::size_t index = 0; index < matches.size(); ++index) matches[index]->set_share(shares[index]);
    services_.metrics.slowed_matches = std::ranges::count_if(shares, [](double share) { return share < 1; });
    if (services_.metrics.slowed_matches > 0) {
        services_.faults.warning("overloaded: the newest matches are slowed, so that the others keep their rate", {});
    }
}

}  // namespace instep
