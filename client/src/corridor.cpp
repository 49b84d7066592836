#include <instep/client/corridor.hpp>

#include <algorithm>
#include <cassert>
#include <limits>

namespace instep::corridor {
namespace {

// Far beyond any crystal or slew: a local clock from half to four times the server's speed.
constexpr double min_drift = -0.75;
constexpr double max_drift = 1.0;

/// A corridor, and the bound that touches each of its sides.
struct Contact {
    Corridor corridor;
    Gate bounds;

    /// How fast the corridor widens as its drift grows.
    [[nodiscard]] double gain() const { return bounds.floor.time - bounds.ceiling.time; }
};

Contact touch(std::span<const Gate> gates, double drift) {
    const double time = gates.back().floor.time;
    double ceiling = std::numeric_limits<double>::infinity();
    double floor = -ceiling;
    const Gate* lowest = gates.data();
    const Gate* highest = gates.data();
    for (const Gate& gate : gates) {
        const double above = gate.ceiling.at(time, drift);
        const double below = gate.floor.at(time, drift);
        lowest = above < ceiling ? &gate : lowest;
        highest = below > floor ? &gate : highest;
        ceiling = std::min(ceiling, above);
        floor = std::max(floor, below);
    }
    return {{time, drift, ceiling, floor}, {lowest->ceiling, highest->floor}};
}

}  // namespace

/// Width is a concave, piecewise linear function of drift, and each `touch` gives a tangent to it. The peak lies
/// between a rising and a falling tangent, so the next drift to try is where those two cross. A settled fit keeps its
/// drift and costs one pass.
Corridor widest(std::span<const Gate> gates, double prior_drift, double lever) {
    assert(!gates.empty() && gates.size() <= max_gates);
    Contact rising = touch(gates, prior_drift);
    if (rising.gain() >= -lever && rising.gain() <= lever) return rising.corridor;

    const double direction = rising.gain() > 0 ? 1 : -1;
    const auto still_rises = [&](const Contact& contact) { return direction * contact.gain() > lever; };
    Contact falling = touch(gates, direction > 0 ? max_drift : min_drift);
    if (still_rises(falling)) return falling.corridor;

    constexpr double close_enough = 1;  // Nanoseconds of width.
    for (std::size_t pieces = 2 * gates.size(); pieces > 0; --pieces) {
        const double from = rising.corridor.drift;
        const double step = (falling.bounds.width(from) - rising.corridor.width()) / (rising.gain() - falling.gain());
        const Contact next = touch(gates, std::clamp(from + step, min_drift, max_drift));
        if (next.corridor.width() + close_enough >= rising.bounds.width(next.corridor.drift)) return next.corridor;
        (still_rises(next) ? rising : falling) = next;
    }
    return rising.corridor;
}

}  // namespace instep::corridor
