#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "event_loop.hpp"

namespace instep {

enum class StopSignal : std::uint8_t {
    interrupt,  ///< Ctrl+C.
    terminate,  ///< SIGTERM.
    closing     ///< The Windows console closes, or the user logs off or shuts down. The process has 5 s left.
};

/// While it lives, those signals call `on_stop` in place of ending the process. One per process.
class StopSignals {
public:
    StopSignals(const Strand& strand, std::function<void(StopSignal)> on_stop);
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
