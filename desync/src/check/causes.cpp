#include "causes.hpp"
#include "os/clock.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <set>

#include "compare.hpp"
#include "memory_conditions.hpp"
#include "trials.hpp"

namespace instep::detail {
namespace {

using Hashes = std::vector<std::uint64_t>;

constexpr std::size_t least_repeats = 12;
constexpr std::size_t most_repeats = 300;
constexpr std::chrono::milliseconds repeating_time{500};

constexpr const char* racing_threads = "the fault does not repeat, and step runs on other threads too, so threads race";
constexpr const char* no_repeat =
    "the fault does not repeat, as when threads race, or step reads a clock or a static that changes once";

struct Experiment {
    MemoryConditions memory;
    /// Gives every vector and string room to grow, so that none moves.
    bool reserves = false;
};

/// Empty if the game throws.
Outcome play(const BadTick& tick, Experiment experiment = {}) {
    const Rules& rules = *tick.game.rules;
    Outcome outcome;
    try {
        std::unique_ptr<AnySimulation> simulation = tick.turns > 0 ? rules.load(tick.before) : nullptr;
        if (experiment.reserves) {
            tick.game.walk_fields(*simulation, [](const LiveField& field) {
                if (field.reserve != nullptr) field.reserve(field.memory.data());
                return true;
            });
        }
        run_in(experiment.memory, [&] {
            if (simulation) return simulation->step(tick.inputs.turns[tick.turns - 1]);
            simulation = tick.inputs.start(rules);
        });
        outcome.take(*simulation);
    } catch (const std::exception&) {
        return {};
    }
    return outcome;
}

Hashes repeat(const BadTick& tick, Experiment experiment = {}) {
    const auto deadline = std::chrono::steady_clock::now() + repeating_time;
    Hashes hashes;
    while (hashes.size() < least_repeats ||
           (hashes.size() < most_repeats && std::chrono::steady_clock::now() < deadline)) {
        hashes.push_back(play(tick, experiment).hash());
    }
    return hashes;
}

bool has_period(const Hashes& hashes, std::size_t period) {
    return std::equal(hashes.begin() + static_cast<std::ptrdiff_t>(period), hashes.end(), hashes.begin());
}

bool is_periodic(const Hashes& hashes) {
    for (std::size_t period = 1; period <= hashes.size() / 3; ++period) {
        if (has_period(hashes, period)) return true;
    }
    return false;
}

bool calls_rand(const BadTick& tick) {
    std::srand(1);
    const int undisturbed = std::rand();
    std::srand(1);
    static_cast<void>(play(tick));
    return std::rand() != undisturbed;
}

bool depends_on_capacity(const BadTick& tick) {
    if (tick.turns == 0 || !tick.game.walk_fields) return false;
    const Outcome roomy = play(tick, {.reserves = true});
    bool differs_when_full = false;
    for (const MemoryConditions memory : {MemoryConditions{}, {.fill = 0xCD}, {.descending = true}}) {
        if (play(tick, {memory, true}) != roomy) return false;
        // Twice, or a rare race could pass for this.
        differs_when_full = differs_when_full || (play(tick, {memory}) != roomy && play(tick, {memory}) != roomy);
    }
    return differs_when_full && has_period(repeat(tick, {.reserves = true}), 1);
}

/// Windows counts processor time in steps of 16 ms, so the steps are repeated for much longer than that.
bool runs_other_threads(const BadTick& tick) {
    const Duration others_before = process_cpu_time() - thread_cpu_time();
    const LocalTime end = local_now() + repeating_time;
    while (local_now() < end) static_cast<void>(play(tick));
    return process_cpu_time() - thread_cpu_time() - others_before > repeating_time / 20;
}

/// Why one step from one state gives several results. Empty if it gives only one, or changes only once.
std::string cause_of_variety(const BadTick& tick) {
    const Hashes hashes = repeat(tick);
    if (has_period(hashes, 1)) return "";
    if (calls_rand(tick)) return "step calls rand(); draw from step.rng()";
    if (!is_periodic(hashes) && runs_other_threads(tick)) return racing_threads;

    const std::size_t kinds = std::set(hashes.begin(), hashes.end()).size();
    if (is_periodic(hashes) || 2 * kinds > hashes.size()) {
        return "one step from one state gives another result each time, so it reads a static or global variable "
               "that it changes, a clock or an address";
    }
    Hashes runs = hashes;
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    if (runs.size() == kinds) return kinds > 2 ? "step reads a clock" : "";
    return "the fault does not repeat: one step from one state gives a few results at random, as when it "
           "orders by address or uses a generator other than step.rng(), or threads race";
}

bool recurs(const BadTick& tick, const std::string& trial) {
    Trials trials{tick.game, tick.inputs, {trial}};
    bool has_diverged = trials.start().has_value();
    for (const Bytes& turn : std::span{tick.inputs.turns}.first(tick.turns)) {
        if (has_diverged) return false;
        has_diverged = trials.step(turn).has_value();
    }
    return has_diverged;
}

}  // namespace

void refine_cause(const BadTick& tick, Divergence& divergence) {
    if (divergence.kind != Divergence::Kind::two_runs) return;

    // Which trial met such a fault is chance.
    const auto blame_any_run = [&](std::string cause) {
        divergence.check = divergence.right_name = "twin";
        divergence.summary = "a twin run differs";
        divergence.likely_cause = std::move(cause);
    };
    if (depends_on_capacity(tick)) {
        divergence.likely_cause =
            "the result depends on a vector's or a string's spare capacity: a reference, a "
            "pointer or an iterator dangles after it grows";
    } else if (const std::string variety = cause_of_variety(tick); !variety.empty()) {
        blame_any_run(variety);
    } else if (Trials::has_run(divergence.check)) {
        if (!recurs(tick, divergence.check)) blame_any_run(runs_other_threads(tick) ? racing_threads : no_repeat);
    } else if (runs_other_threads(tick)) {
        divergence.likely_cause.insert(0, "step runs on other threads too, so perhaps threads race; if not, ");
    }
}

Divergence describe_overflow(const BadTick& tick, Tick number, const std::string& overflow) {
    const Outcome plain = play(tick);
    saturate_overflows(true);
    const Outcome saturated = play(tick);
    saturate_overflows(false);
    const bool can_compare = !plain.state.empty() && !saturated.state.empty();
    return {.check = "overflow",
            .tick = number,
            .summary = "a Fixed overflows: " + overflow,
            .left_name = "plain",
            .right_name = "saturated",
            .diff = can_compare ? diff_outcomes(tick.game, plain, saturated) : StateDiff{},
            .likely_cause =
                "a Fixed holds -32768 to 32767, so divide first or use smaller units; to wrap on purpose, use "
                "wrapping_add and its like, or declare allow_overflow",
            .kind = Divergence::Kind::overflow};
}

}  // namespace instep::detail
