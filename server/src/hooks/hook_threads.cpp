#include "hook_threads.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <utility>

#include "match/current_exception.hpp"

namespace instep {

struct HookThreads::State {
    std::mutex mutex;
    std::condition_variable changed;
    std::size_t running = 0;

    /// Shared by each `then` while it runs.
    std::shared_mutex finishing;
    bool is_finished = false;
};

/// Guarded by the state's mutex. The first is running.
struct HookThreads::Queue::Calls : std::deque<Call> {};

HookThreads::HookThreads() : state_{std::make_shared<State>()} {}

HookThreads::Queue::Queue(const HookThreads& threads) : state_{threads.state_}, calls_{std::make_shared<Calls>()} {}

void HookThreads::Queue::run(Call call) const {
    const std::scoped_lock lock{state_->mutex};
    if (calls_->empty()) {
        std::thread{[state = state_, calls = calls_] { drain(*state, *calls); }}.detach();
        ++state_->running;
    }
    calls_->push_back(std::move(call));
}

void HookThreads::Queue::drain(State& state, Calls& calls) {
    std::unique_lock lock{state.mutex};
    for (; !calls.empty(); calls.pop_front()) {
        {
            const Call call = std::exchange(calls.front(), {});
            lock.unlock();
            std::optional<std::string> failure;
            try {
                call.hook();
            } catch (...) {
                failure = describe_current_exception();
            }
            const std::shared_lock not_finishing{state.finishing};
            if (!state.is_finished) call.then(failure);
        }
        lock.lock();
    }
    --state.running;
    state.changed.notify_all();
}

std::size_t HookThreads::Queue::backlog() const {
    const std::scoped_lock lock{state_->mutex};
    return calls_->size();
}

std::size_t HookThreads::busy() const {
    const std::scoped_lock lock{state_->mutex};
    return state_->running;
}

std::size_t HookThreads::finish(Duration patience) {
    {
        std::unique_lock lock{state_->mutex};
        state_->changed.wait_for(lock, patience, [this] { return state_->running == 0; });
    }
    {
        const std::unique_lock finishing{state_->finishing};
        state_->is_finished = true;
    }
    return busy();
}

}  // namespace instep
