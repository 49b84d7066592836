#pragma once

#include <algorithm>
#include <utility>

#include <instep/common/transport.hpp>

#include "scheduler.hpp"

namespace instep {

/// One worker thread on the virtual network: each job takes the same time, and waits for those before it.
class JobQueue {
public:
    JobQueue(Scheduler& scheduler, Duration job_time) : scheduler_{scheduler}, job_time_{job_time} {}

    void run(Job job) {
        busy_until_ = std::max(busy_until_, scheduler_.now()) + job_time_;
        scheduler_.at(busy_until_, std::move(job));
    }

private:
    Scheduler& scheduler_;
    Duration job_time_;
    Duration busy_until_{};
};

}  // namespace instep
