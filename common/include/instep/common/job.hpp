#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <type_traits>
#include <utility>

#include <instep/common/transport.hpp>

namespace instep {

/// Hands `work` out as a job. What it throws comes out of the future's `get`, and what it captured is freed once it has
/// run.
template <class Work, class Result = std::invoke_result_t<Work>>
[[nodiscard]] std::shared_future<Result> start_job(JobRunner& runner, Work work,
                                                   void (JobRunner::*queue)(Job) = &JobRunner::run) {
    auto task = std::make_shared<std::packaged_task<Result()>>([work = std::move(work)]() mutable {
        Work once = std::move(work);
        return once();
    });
    auto result = task->get_future().share();
    (runner.*queue)([task] { (*task)(); });
    return result;
}

template <class Result>
[[nodiscard]] bool is_done(const std::shared_future<Result>& job) {
    return job.valid() && job.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
}

}  // namespace instep
