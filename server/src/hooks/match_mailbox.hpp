#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <typeinfo>

#include <instep/server/match.hpp>

namespace instep {

/// Carries calls from any thread to one match. Handles share it, so it may outlive the match and the server.
class MatchMailbox {
public:
    struct Call {
        std::function<void(Match& match)> action;
        /// Called once, on any thread: with null, or with why the action was not done.
        std::function<void(const std::exception_ptr& failure)> on_done;
    };

    MatchMailbox(std::string match_name, std::string match_id, const std::type_info& type)
        : name{std::move(match_name)}, id{std::move(match_id)}, rules_type{type} {}

    void post(Call call);

    /// From now on, `wake` is called when there is something to `take`. It must not block.
    void open(std::function<void()> wake);
    [[nodiscard]] std::deque<Call> take();
    /// Fails the calls that are waiting, and all later ones.
    void close();

    const std::string name;
    const std::string id;
    const std::type_info& rules_type;

private:
    std::mutex mutex_;
    std::deque<Call> waiting_;
    std::function<void()> wake_;
    bool is_closed_ = false;
};

}  // namespace instep
