#include "match_mailbox.hpp"

#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

/// Reached only by a match that is stuck, or by a caller that never waits.
constexpr std::size_t max_waiting_calls = 65'536;
constexpr const char* match_over = "the match is over";

}  // namespace

void MatchMailbox::post(Call call) {
    std::unique_lock lock{mutex_};
    if (is_closed_ || waiting_.size() == max_waiting_calls) {
        const char* const reason = is_closed_ ? match_over : "too many calls are waiting for the match";
        lock.unlock();
        return call.on_done(std::make_exception_ptr(Error{reason}));
    }
    waiting_.push_back(std::move(call));
    if (wake_ && waiting_.size() == 1) wake_();
}

void MatchMailbox::open(std::function<void()> wake) {
    const std::scoped_lock lock{mutex_};
    if (is_closed_) return;
    wake_ = std::move(wake);
    if (!waiting_.empty()) wake_();
}

std::deque<MatchMailbox::Call> MatchMailbox::take() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(waiting_, {});
}

void MatchMailbox::close() {
    {
        const std::scoped_lock lock{mutex_};
        is_closed_ = true;
        wake_ = nullptr;
    }
    for (const Call& call : take()) call.on_done(std::make_exception_ptr(Error{match_over}));
}

}  // namespace instep
