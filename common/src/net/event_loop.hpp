#pragma once

#include <functional>
#include <memory>

#include <instep/common/detail/time.hpp>

// The part of asio that the server and the client need, compiled once.

namespace instep {

/// Runs the handlers of every strand made from it. It must outlive them, and whatever was made from them.
class EventLoop {
public:
    /// `threads` is how many will call `run`.
    explicit EventLoop(int threads = 1);
    ~EventLoop();

    /// Runs handlers until `stop` or `finish`. An exception from a handler passes through it.
    void run();
    /// From any thread. Makes `run` return soon, abandoning whatever is pending.
    void stop();
    /// From any thread. Makes `run` return once no timer is set and every socket has closed.
    void finish();

private:
    friend class Strand;
    struct State;
    std::unique_ptr<State> state_;
};

/// A series of handlers that never overlap, whichever threads run them. Copies are the same strand.
///
/// A timer or socket calls its handlers on its strand, never from inside a call to it, and never after it has been
/// destroyed. Use and destroy it on that strand too, or while the loop is not running. Its own handler may destroy it.
class Strand {
public:
    explicit Strand(EventLoop& loop);

    /// From any thread. Work runs in the order posted.
    void post(std::function<void()> work) const;

    struct State;
    [[nodiscard]] const State& state() const { return *state_; }

private:
    std::shared_ptr<const State> state_;
};

/// Calls `on_due` once for each deadline, never early. On Windows it is a high-resolution waitable timer.
class Timer {
public:
    Timer(const Strand& strand, std::function<void()> on_due);
    ~Timer();
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    /// Replaces the deadline. `never` cancels it. Setting the same one again costs nothing.
    void set(LocalTime deadline);

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace instep
