#include "event_loop.hpp"

#include <mutex>

#include <asio/executor_work_guard.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include "os/clock.hpp"
#include "strand.hpp"
#include "timer_thread.hpp"

namespace instep {

struct EventLoop::State {
    explicit State(int threads) : context{threads} {}

    asio::io_context context;
    asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
    std::once_flag finished;
};

EventLoop::EventLoop(int threads) : state_{std::make_unique<State>(threads)} {}
EventLoop::~EventLoop() = default;

void EventLoop::run() {
    state_->context.run();
}

void EventLoop::stop() {
    state_->context.stop();
}

void EventLoop::finish() {
    std::call_once(state_->finished, [this] { state_->keep_running.reset(); });
}

Strand::Strand(EventLoop& loop)
    : state_{std::make_shared<State>(State{loop.state_->context, asio::make_strand(loop.state_->context)})} {}

void Strand::post(std::function<void()> work) const {
    asio::post(state_->executor, std::move(work));
}

class Timer::State : public std::enable_shared_from_this<State> {
public:
    State(Strand strand, std::function<void()> on_due) : strand_{std::move(strand)}, on_due_{std::move(on_due)} {}

    void set(LocalTime deadline) {
        if (deadline == deadline_) return;
#ifdef _WIN32
        clock_.remove(deadline_, this);
#endif
        deadline_ = deadline;
        wait();
    }

private:
    void wait() {
        // A wait that has already expired cannot be cancelled, so each carries a number that shows it is stale.
        ++waits_;
        alarm_.cancel();
        if (deadline_ == never) return;
#ifdef _WIN32
        // The wait never expires by itself: the timer thread ends it.
        alarm_.expires_at(std::chrono::steady_clock::time_point::max());
        clock_.add(deadline_, this, [strand = strand_, weak = weak_from_this()] {
            strand.post([weak] {
                if (const auto self = weak.lock()) self->alarm_.cancel();
            });
        });
#else
        alarm_.expires_at(std::chrono::steady_clock::time_point{deadline_.time_since_epoch()});
#endif
        alarm_.async_wait(on(strand_, [self = shared_from_this(), number = waits_](asio::error_code) {
            if (number == self->waits_) self->wake();
        }));
    }

    void wake() {
        if (local_now() < deadline_) return wait();
        set(never);
        on_due_();
    }

    Strand strand_;
    std::function<void()> on_due_;
    LocalTime deadline_ = never;
    std::uint64_t waits_ = 0;
    asio::steady_timer alarm_{strand_.state().context};
#ifdef _WIN32
    TimerThread& clock_ =
        asio::use_service<TimerThread>(static_cast<asio::execution_context&>(strand_.state().context));
#endif
};

Timer::Timer(const Strand& strand, std::function<void()> on_due)
    : state_{std::make_shared<State>(strand, std::move(on_due))} {}

Timer::~Timer() {
    state_->set(never);
}

void Timer::set(LocalTime deadline) {
    state_->set(deadline);
}

}  // namespace instep
