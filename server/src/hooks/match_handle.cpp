#include <instep/server/detail/match_handle.hpp>

#include "match_mailbox.hpp"

namespace instep {
namespace {

std::future<void> act(MatchMailbox& mailbox, std::function<void(Match&)> action) {
    auto promise = std::make_shared<std::promise<void>>();
    std::future<void> future = promise->get_future();
    mailbox.post({std::move(action), [promise](const std::exception_ptr& failure) {
                      failure ? promise->set_exception(failure) : promise->set_value();
                  }});
    return future;
}

template <class Answer>
std::future<Answer> ask(MatchMailbox& mailbox, Answer (*question)(const Match&)) {
    auto promise = std::make_shared<std::promise<Answer>>();
    std::future<Answer> future = promise->get_future();
    mailbox.post({[promise, question](const Match& match) { promise->set_value(question(match)); },
                  [promise](const std::exception_ptr& failure) {
                      if (failure) promise->set_exception(failure);
                  }});
    return future;
}

}  // namespace

const std::string& AnyMatchHandle::name() const {
    return mailbox_->name;
}

const std::string& AnyMatchHandle::id() const {
    return mailbox_->id;
}

std::future<void> AnyMatchHandle::kick(std::uint64_t client, std::string reason) const {
    return act(*mailbox_, [client, reason = std::move(reason)](Match& match) { match.kick(client, reason); });
}

std::future<void> AnyMatchHandle::pause() const {
    return act(*mailbox_, [](Match& match) { match.set_paused(true); });
}

std::future<void> AnyMatchHandle::resume() const {
    return act(*mailbox_, [](Match& match) { match.set_paused(false); });
}

std::future<void> AnyMatchHandle::end() const {
    return act(*mailbox_, &Match::end);
}

std::future<SavedMatch> AnyMatchHandle::save() const {
    return ask<SavedMatch>(*mailbox_, [](const Match& match) { return match.save(); });
}

std::future<MatchInspection> AnyMatchHandle::inspect() const {
    return ask<MatchInspection>(*mailbox_,
                                [](const Match& match) { return MatchInspection{match.status(), match.clients()}; });
}

std::future<void> AnyMatchHandle::send_encoded(Bytes command) const {
    return act(*mailbox_, [command = std::move(command)](Match& match) { match.send_command(command); });
}

void AnyMatchHandle::require_rules(const std::type_info& type) const {
    if (type != mailbox_->rules_type) throw Error{"the match is of another game than the handle"};
}

}  // namespace instep
