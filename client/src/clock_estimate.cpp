#include <instep/client/clock_estimate.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "nanoseconds.hpp"

namespace instep {
namespace {

using corridor::Bound;
using corridor::Corridor;
using corridor::Gate;

constexpr double gate_length = 0.5 * second;
/// Enough history to learn a new drift from, and little enough to leave a change behind within two seconds.
constexpr std::size_t gates_after_change = 4;
/// Longer than a tick at the lowest rate, and short enough to stand still for if the local clock jumped by less.
constexpr double suspend_gap = 3 * second;

/// A gate agrees with a corridor that is narrower by at most this much, plus a multiple of the link's own noise.
constexpr double base_tolerance = 0.15 * millisecond;
constexpr double noise_tolerance = 2.5;
constexpr double noise_smoothing = 1.0 / 8;

/// Corrections change the speed by 5%, or by what would finish them in `bend_time` if that is more.
constexpr double gentle_bend = 0.05;
constexpr double bend_time = 100 * millisecond;

double to_double(Duration duration) {
    return static_cast<double>(duration.count());
}

Duration to_duration(double nanoseconds) {
    constexpr double limit = 0x1p61;  // Leaves callers room to add to it.
    return Duration{static_cast<Duration::rep>(std::clamp(nanoseconds, 0.0, limit))};
}

double tolerance(double width_noise) {
    return base_tolerance + noise_tolerance * width_noise;
}

}  // namespace

void ClockEstimate::add_upstream(LocalTime sent, ServerTime arrived) {
    const double time = note_time(sent);
    if (time < latest_upstream_) return;
    latest_upstream_ = time;

    const Bound bound{time, to_double(arrived.time_since_epoch()) - time};
    if (bound.offset < open_gate_.ceiling.at(time, corridor_.drift)) open_gate_.ceiling = bound;
    corridor_.ceiling = std::min(corridor_.ceiling, bound.at(corridor_.time, corridor_.drift));
    // No message arrives before it is sent, so a clock has jumped. Trust the newer bound.
    if (corridor_.width() < 0) corridor_.floor = corridor_.ceiling - round_trip_.value_or(0);
    note_sample(time);
}

void ClockEstimate::add_downstream(ServerTime sent, LocalTime arrived) {
    const double time = note_time(arrived);
    if (time < latest_downstream_) return;
    latest_downstream_ = time;

    const Bound bound{time, to_double(sent.time_since_epoch()) - time};
    if (bound.offset > open_gate_.floor.at(time, corridor_.drift)) open_gate_.floor = bound;
    corridor_.floor = std::max(corridor_.floor, bound.at(corridor_.time, corridor_.drift));
    if (corridor_.width() < 0) corridor_.ceiling = corridor_.floor + round_trip_.value_or(0);
    note_sample(time);
}

ServerTime ClockEstimate::read(LocalTime now) {
    if (!ready_) return {};
    const double time = note_time(now);
    const double target = time + corridor_.centre(time);
    const double elapsed = std::max(time - read_at_.value_or(time), 0.0) * (1 + corridor_.drift);
    const double error = target - (reading_ + elapsed);
    if (!read_at_ || error > bend_time) {
        reading_ = target;
    } else {
        const double reach = elapsed * std::clamp(std::abs(error) * (1 / bend_time), gentle_bend, 1.0);
        reading_ += elapsed + std::clamp(error, -reach, reach);
    }
    read_at_ = std::max(time, read_at_.value_or(time));
    return ServerTime{to_duration(reading_)};
}

Duration ClockEstimate::round_trip() const {
    return ready_ ? to_duration(round_trip_.value_or(corridor_.width())) : Duration::zero();
}

double ClockEstimate::note_time(LocalTime time) {
    if (!origin_) origin_ = time;
    const double since_origin = to_double(time - *origin_);
    if (since_origin > latest_ + suspend_gap && ready_) resume_after_suspend(since_origin);
    latest_ = std::max(latest_, since_origin);
    return since_origin;
}

/// Whether the server's clock moved meanwhile is unknown, and only a guess that is too low can be taken back.
void ClockEstimate::resume_after_suspend(double time) {
    const double offset = latest_ + corridor_.centre(latest_) - time;
    const double half_width = to_double(round_trip()) / 2;
    corridor_ = {time, corridor_.drift, offset + half_width, offset - half_width};
    gate_count_ = 0;
    open_gate_ = {{time, unbounded}, {time, -unbounded}};
    gate_opened_ = time;
    if (read_at_) read_at_ = time;
    // Messages that left before the suspend may still be reported after it.
    latest_upstream_ = time - gate_length;
}

void ClockEstimate::note_sample(double time) {
    if (open_gate_.ceiling.offset == unbounded || open_gate_.floor.offset == -unbounded) return;
    ready_ = true;
    if (time < gate_opened_ + gate_length) return;
    close_gate(time);
    refit();
}

void ClockEstimate::close_gate(double time) {
    if (gate_count_ > 0) {
        const double change = open_gate_.width(corridor_.drift) - gates_[gate_count_ - 1].width(corridor_.drift);
        // Clipped, so that a change of route or a stall does not pass for noise.
        width_noise_ += noise_smoothing * (std::min(std::abs(change), 2 * tolerance(width_noise_)) - width_noise_);
    }
    if (gate_count_ == gates_.size()) {
        std::shift_left(gates_.begin(), gates_.end(), 1);
        --gate_count_;
    }
    gates_[gate_count_++] = open_gate_;
    open_gate_ = {{time, unbounded}, {time, -unbounded}};
    gate_opened_ = time;
}

/// A slew, a jump and a new route all show in one way: the corridor becomes much narrower than the gates that it
/// passes through. Then the old gates go. While even the newest few span the change, the last one alone serves.
void ClockEstimate::refit() {
    if (adopt_fit(gate_count_)) return;
    if (gate_count_ > gates_after_change) {
        const std::span<Gate> used{gates_.data(), gate_count_};
        std::ranges::copy(used.last(gates_after_change), used.begin());
        gate_count_ = gates_after_change;
        if (adopt_fit(gate_count_)) return;
    }
    std::ignore = adopt_fit(1);
}

bool ClockEstimate::adopt_fit(std::size_t newest_gates) {
    const auto gates = std::span<const Gate>{gates_.data(), gate_count_}.last(newest_gates);
    const double lever = gates.size() == 1 ? unbounded : 2 * gate_length;
    const Corridor fit = corridor::widest(gates, corridor_.drift, lever);
    if (fit.width() < -base_tolerance) return false;

    // Congestion widens gates without making the corridor wrong, so a quarter of them in agreement is enough.
    const double widest_agreeing = fit.width() + tolerance(width_noise_);
    const auto agrees = [&](const Gate& gate) { return gate.width(fit.drift) <= widest_agreeing; };
    const auto agreeing = static_cast<std::size_t>(std::ranges::count_if(gates, agrees));
    if (agreeing <= gates.size() / 4) return false;

    corridor_ = fit;
    const Gate& previous = gates[gates.size() - std::min<std::size_t>(gates.size(), 2)];
    round_trip_ = std::max(0.0, std::min(previous.width(fit.drift), gates.back().width(fit.drift)));
    return true;
}

}  // namespace instep
