#include "trace_player.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>

#include "other_match.hpp"
#include "trials.hpp"
#include "watchpoints.hpp"

namespace instep::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Two threads that spoil each other's memory may loop for ever. They get this, and 50 times the time of a run alone.
constexpr std::chrono::seconds least_patience{20};
constexpr int patience_factor = 50;

void announce(const PlayOptions& options) {
    if (options.is_own_process) print_playing_mark();
}

void keep_playing(const Rules& rules, const MatchInputs& inputs, const std::atomic<bool>& is_over) {
    while (!is_over && !inputs.turns.empty()) {
        try {
            const auto simulation = inputs.start(rules);
            for (auto turn = inputs.turns.begin(); turn != inputs.turns.end() && !is_over; ++turn)
                simulation->step(*turn);
        } catch (...) {  // NOLINT(bugprone-empty-catch): only the other thread's match is judged
        }
    }
}

void play_beside(const Rules& rules, const TraceRequest& request, const PlayOptions& options, TraceAnswer& answer) {
    const Clock::time_point start = Clock::now();
    const MatchInputs other = play_other_match(rules, request);
    const auto lengths = static_cast<std::int64_t>(request.turns.size() / (other.turns.size() + 1) + 1);
    const Clock::duration patience = least_patience + patience_factor * lengths * (Clock::now() - start);
    announce(options);

    std::atomic<bool> is_over = false;
    auto neighbour = std::async(std::launch::async, [&] { keep_playing(rules, other, is_over); });
    auto judged = std::async(std::launch::async, [&] {
        const Clock::time_point end = Clock::now() + std::chrono::milliseconds{request.milliseconds};
        do {
            play_trace(rules, request, options.observer, answer);
        } while (answer.agreed == request.turns.size() && Clock::now() < end);
    });
    const auto await = [&](const std::future<void>& thread) {
        if (options.is_own_process && thread.wait_for(patience) == std::future_status::timeout)
            std::_Exit(EXIT_FAILURE);
        thread.wait();
    };
    await(judged);
    is_over = true;
    await(neighbour);
    judged.get();
}

void play_side_by_side(const GameUnderTest& game, const TraceRequest& request, const StepObserver& observer,
                       TraceAnswer& answer) {
    MatchInputs inputs;
    inputs.header.seed = request.seed;
    inputs.header.tick_rate = request.tick_rate;
    inputs.header.settings = request.settings;
    inputs.snapshot = request.snapshot;
    const bool is_plain_run = request.focus.value_or(Focus{}).is_plain_run;
    Trials trials{game, inputs, {request.trial}};
    bool has_diverged = trials.start().has_value();
    for (const Bytes& turn : request.turns) {
        if (has_diverged) throw Error{"this time the runs differ on an earlier tick"};
        if (&turn == &request.turns.back()) trials.observe(is_plain_run, observer);
        has_diverged = trials.step(turn).has_value();
    }
    answer.outcome = is_plain_run ? trials.outcome() : trials.other_outcome();
}

}  // namespace

void play_request(const GameUnderTest& game, const TraceRequest& request, const PlayOptions& options,
                  TraceAnswer& answer) {
    const Rules& rules = *game.rules;
    if (request.trial == "beside") return play_beside(rules, request, options, answer);
    if (request.trial == "after") static_cast<void>(play_other_match(rules, request));
    announce(options);
    if (request.trial == "again") {
        TraceAnswer first;
        play_trace(rules, request, [](const AnySimulation&, const auto& step) { step(); }, first);
    }
    if (!Trials::has_run(request.trial)) return play_trace(rules, request, options.observer, answer);
    try {
        play_side_by_side(game, request, options.observer, answer);
    } catch (const Error& failure) {
        answer.failure = failure.what();
    }
}

int serve_tool_trace(const GameUnderTest& game) {
    return serve_trace_with(*game.rules, "", [&](const TraceRequest& request, TraceAnswer& answer) {
        const Focus focus = request.focus.value_or(Focus{});
        if (focus.watch != Watch::nothing && !focus.is_under_gdb) return watch_in_gdb(request, answer);
        const auto observe = [&](const AnySimulation& simulation, const std::function<void()>& step) {
            focus.is_under_gdb ? step_under_gdb(game, focus, simulation, step, answer)
                               : step_and_log_draws(step, answer);
        };
        play_request(game, request, {observe, true}, answer);
    });
}

}  // namespace instep::detail
