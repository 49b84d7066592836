#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "hosted_match.hpp"
#include "load_plan.hpp"

namespace instep {

/// Measures the server's load, and slows the newest matches when there is too much. Use it on its strand.
class LoadControl {
public:
    /// Gives the matches that have not ended, oldest first.
    using Matches = std::function<std::vector<std::shared_ptr<HostedMatch>>()>;

    LoadControl(const Strand& strand, Services& services, Matches matches);

    /// It runs only while there are matches, since an idle server should not wake.
    void start();
    void stop();

    /// Of the cores that the server's threads can occupy, from 0 to 100: what the process used in the last second, or
    /// what the matches are expected to need, whichever is more.
    [[nodiscard]] int percent() const;

private:
    void update();

    Services& services_;
    Matches matches_;
    double capacity_;
    Timer timer_;
    bool is_running_ = false;
    LocalTime measured_at_;
    Duration cpu_before_{};
    double cpu_load_ = 0;
};

}  // namespace instep
