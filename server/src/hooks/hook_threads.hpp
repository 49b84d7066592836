#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <instep/common/detail/time.hpp>
#include <instep/common/transport.hpp>

namespace instep {

/// Runs the owner's hooks. A pool would let a few slow hooks hold up all others, so each gets a thread when it needs
/// one. Any thread may use it.
class HookThreads {
    struct State;

public:
    struct Call {
        /// It may never return, so it must own all that it uses.
        std::function<void()> hook;
        /// Gets what the hook threw. It is not called once `finish` has returned, and must not block.
        std::function<void(const std::optional<std::string>& failure)> then;
    };

    /// Calls that run in order and one at a time.
    class Queue {
    public:
        explicit Queue(const HookThreads& threads);

        void run(Call call) const;
        [[nodiscard]] std::size_t backlog() const;

    private:
        struct Calls;
        static void drain(State& state, Calls& calls);

        std::shared_ptr<State> state_;
        std::shared_ptr<Calls> calls_;
    };

    HookThreads();
    HookThreads(const HookThreads&) = delete;
    HookThreads& operator=(const HookThreads&) = delete;
    ~HookThreads() { finish({}); }

    void run(Call call) const { Queue{*this}.run(std::move(call)); }
    /// How many hooks are running.
    [[nodiscard]] std::size_t busy() const;
    /// Waits for them, and returns how many it had to leave behind.
    std::size_t finish(Duration patience);

private:
    std::shared_ptr<State> state_;
};

}  // namespace instep
