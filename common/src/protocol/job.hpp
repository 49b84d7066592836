#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include <instep/common/transport.hpp>

namespace instep {

/// The result of a job that runs on any thread. Unlike `std::future` it is only polled, and so needs no threads itself.
/// Copies share the result.
template <class Result>
class JobResult {
public:
    /// Of no job. It is never done.
    JobResult() = default;

    /// Hands `work` out as a job. What it captured is freed once it has run.
    template <class Work>
    JobResult(JobRunner& runner, Work work, void (JobRunner::*queue)(Job) = &JobRunner::run)
        : state_{std::make_shared<State>()} {
        (runner.*queue)([state = state_, once = std::make_shared<std::optional<Work>>(std::move(work))] {
            try {
                state->result.emplace((**once)());
            } catch (...) {
                state->failure = std::current_exception();
            }
            once->reset();
            state->is_done = true;
        });
    }

    [[nodiscard]] bool is_started() const { return state_ != nullptr; }
    [[nodiscard]] bool is_done() const { return state_ && state_->is_done; }

    /// Needs `is_done`. Throws what the job threw.
    [[nodiscard]] const Result& get() const {
        if (state_->failure) std::rethrow_exception(state_->failure);
        return state_->result.value();
    }

private:
    struct State {
        std::optional<Result> result;
        std::exception_ptr failure;
        std::atomic<bool> is_done = false;
    };

    std::shared_ptr<State> state_;
};

}  // namespace instep
