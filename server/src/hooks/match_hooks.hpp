#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "host/services.hpp"
#include "match_mailbox.hpp"

namespace instep {

/// Tells the owner's hooks what happens in one match, in order. Any thread may use it.
class MatchHooks {
public:
    MatchHooks(Services& services, const std::shared_ptr<MatchMailbox>& mailbox)
        : services_{services}, match_{mailbox}, queue_{services.hook_threads} {}

    void on_start() const { tell("on_start", &AnyServerHooks::on_start, nullptr); }
    void on_join(const ClientInfo& client) const { tell("on_join", &AnyServerHooks::on_join, nullptr, client); }
    void on_leave(const ClientInfo& client) const { tell("on_leave", &AnyServerHooks::on_leave, nullptr, client); }
    void on_desync(const ClientInfo& client, const DesyncNotice& notice) const {
        tell("on_desync", &AnyServerHooks::on_desync, nullptr, client, notice);
    }
    /// `then` is called once the hook has returned or thrown, or at once if there is none.
    void on_end(const BasicOutcome<Bytes>& outcome, const Job& then) const {
        tell("on_end", &AnyServerHooks::on_end, then, outcome);
    }

private:
    /// Behind a hook that does not return, only a call with a `then` waits beyond this many.
    static constexpr std::size_t max_backlog = 4096;

    template <class Hook, class... Arguments>
    void tell(const char* name, Hook AnyServerHooks::* hook, const Job& then, const Arguments&... arguments) const {
        if (!(services_.hooks().*hook)) return then ? then() : void();
        if (!then && queue_.backlog() >= max_backlog) {
            return services_.faults.warning("a hook is too slow, so calls are dropped", {{"match", match_.name()}});
        }
        queue_.run({[factory = services_.factory, hook, match = match_, arguments...] {
                        (factory->hooks().*hook)(match, arguments...);
                    },
                    [&services = services_, name, match = match_.name(), then](const auto& failure) {
                        if (failure) services.report_hook_failure(name, match, *failure);
                        if (then) then();
                    }});
    }

    Services& services_;
    AnyMatchHandle match_;
    HookThreads::Queue queue_;
};

}  // namespace instep
