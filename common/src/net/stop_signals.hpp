#pragma once

#include <functional>
#include <memory>

#include "event_loop.hpp"

namespace instep {

/// While it lives, SIGTERM, Ctrl+C, closing the Windows console and a Windows logoff or shutdown call `on_stop` in
/// place of ending the process. After the last three Windows still ends it within 5 s, and `urgent` says so. One per
/// process.
class StopSignals {
public:
    StopSignals(const Strand& strand, std::function<void(bool urgent)> on_stop);
    ~StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;

    /// Lets the loop finish. The signals still do not end the process, which can thus close its files in peace.
    void stop_waiting();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace instep
