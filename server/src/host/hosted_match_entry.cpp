// How a hosted match comes to be, and how clients are let into it.

#include <utility>

#include "hosted_match.hpp"
#include "match/match_start.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// How long a new match's first players wait for its first checkpoint. After that they play unprotected for a while.
constexpr Duration disk_patience = 1s;
/// How long a match that could not be recovered stays, to tell its clients so.
constexpr Duration refusing_time = 10s;

Refusal game_failed(const std::string& reason) {
    return {Reason::game_failed, to_string(MatchEnding{EndCause::game_failed, GameFailure{reason}})};
}

}  // namespace

void HostedMatch::start() {
    services_.running.add(mailbox_);
    if (!files_) return;
    const auto on_begun = [weak = weak_from_this()] {
        post(weak, [](HostedMatch& self) {
            self.disk_awaited_until_ = LocalTime::min();
            self.admit_waiting();
        });
    };
    files_->attach(*reporter_.crash_note(), {[this] { return reporter_.mark_replay(); }, on_begun});
    if (journal_->recovered() == nullptr) return;
    is_preparing_ = true;
    post(weak_from_this(), &HostedMatch::recover);
}

void HostedMatch::recover() {
    const RecoveredMatch& recovered = *journal_->recovered();
    if (!recovered.has_failed()) {
        return prepare([factory = services_.factory, options = options_] { return factory->complete(options); });
    }
    // None of the game's code runs for it again.
    MatchHeader header = header_for(*services_.rules, options_);
    header.game.identity = recovered.checkpoint.choices.game;
    const GameFailure& failure = *recovered.progress.ending->failure;
    reporter_.on_recover(header, recovered);
    reporter_.close(failure);
    give_up(game_failed(failure.reason));
}

void HostedMatch::prepare(std::function<Recipe()> choose) {
    if (!services_.factory->calls_hooks()) {
        try {
            return create_match(choose());
        } catch (...) {
            return fail_to_create(describe_current_exception());
        }
    }
    auto recipe = std::make_shared<Recipe>();
    const auto then = [weak = weak_from_this(), recipe](const std::optional<std::string>& failure) {
        post(weak, [recipe, failure](HostedMatch& self) {
            if (!self.has_ended_) failure ? self.fail_in_hook(*failure) : self.create_match(*recipe);
        });
    };
    services_.hook_threads.run({[recipe, choose = std::move(choose)] { *recipe = choose(); }, then});
    wait_timer_.set(local_now() + services_.options.step_limit);
}

void HostedMatch::fail_in_hook(const std::string& failure) {
    services_.report_hook_failure("on_create or load_content", name(), failure);
    reporter_.close_quietly();
    give_up({Reason::denied, "the server could not set the match up"});
}

void HostedMatch::stop_waiting() {
    if (match_) return admit_waiting();
    if (has_ended_) return retire({});
    if (drain_deadline_ == never) return fail_in_hook("it did not return within the step limit");
    reporter_.close_quietly();
    give_up({Reason::draining, "the server is shutting down"});
}

void HostedMatch::create_match(const Recipe& recipe) {
    if (!recipe) {
        reporter_.close_quietly();
        return give_up(recipe.error());
    }
    try {
        rules_ = recipe->rules;
        match_.emplace(*rules_, recipe->options, static_cast<MatchHost&>(*this), reporter_, local_now());
    } catch (...) {
        return fail_to_create(describe_current_exception());
    }
    if (journal_ && journal_->recovered() != nullptr) {
        reporter_.on_recover(match_->header(), *journal_->recovered());
        journal_->forget_recovered();
        may_tick_ = true;
    } else {
        reporter_.on_create(*match_);
        if (files_) wait_timer_.set(disk_awaited_until_ = local_now() + disk_patience);
    }
    if (drain_deadline_ != never) match_->drain(drain_deadline_);
    next_second_ = local_now() + 1s;
    second_timer_.set(next_second_);
    mailbox_->open([weak = weak_from_this()] { post(weak, &HostedMatch::take_calls); });
    reporter_.report_counts(*match_);
    admit_waiting();
}

void HostedMatch::fail_to_create(const std::string& failure) {
    if (journal_ && journal_->recovered() != nullptr) {
        services_.report_kept_match(name(), mailbox_->id, failure);
        reporter_.close_quietly();
        return give_up({Reason::wrong_version, "the restarted server cannot go on with the match: " + failure});
    }
    reporter_.close(failure);
    give_up({Reason::game_failed, "the game failed to start: " + failure});
}

void HostedMatch::give_up(const Refusal& refusal) {
    {
        const std::scoped_lock lock{mutex_};
        refusal_ = refusal;
    }
    if (!journal_ || journal_->recovered() == nullptr || drain_deadline_ != never) return retire({});
    mailbox_->close();
    note_end();
    for (const auto& [id, arrival] : std::exchange(waiting_, {})) refuse(arrival, refusal);
    wait_timer_.set(local_now() + refusing_time);
}

void HostedMatch::adopt(TcpConnection connection, Arrival arrival) {
    if (is_suspended_) return;
    if (is_retired_ || (has_ended_ && !match_)) return connection.send(arrival.admission.last_words(parting_refusal()));

    const ConnectionId id = arrival.connection;
    connection.start({
        .on_bytes = [this, id](ByteView bytes, LocalTime arrived) { receive(id, bytes, arrived); },
        .on_closed =
            [this, id](const std::string& /*reason*/) {
                connections_.erase(id);
                if (waiting_.erase(id) > 0) return drive([] {});
                match_->closed(id);
            },
        .on_drained = [this] { drive([this] { match_->flush(local_now()); }); },
    });
    connections_.emplace(id, std::move(connection));
    const Admission& admission = waiting_.emplace(id, WaitingArrival{std::move(arrival)}).first->second.admission;

    drive([&] {
        if (std::exchange(is_preparing_, true)) return admit_waiting();
        prepare([factory = services_.factory, options = options_, match_id = mailbox_->id, admission] {
            return factory->create(options, match_id, admission);
        });
    });
}

void HostedMatch::receive(ConnectionId connection, ByteView bytes, LocalTime arrived) {
    const auto waiting = waiting_.find(connection);
    if (waiting == waiting_.end()) return watched([&] { match_->receive(connection, bytes, arrived); });
    append(waiting->second.rest, bytes);
    if (waiting->second.rest.size() <= WaitingArrival::max_rest_bytes) return;
    refuse(waiting_.extract(waiting).mapped(), {Reason::flood, "too much came before the answer"});
    drive([] {});
}

void HostedMatch::admit_waiting() {
    if (!match_ || local_now() < disk_awaited_until_) return;
    using Stage = WaitingArrival::Stage;
    for (auto next = waiting_.begin(); next != waiting_.end();) {
        WaitingArrival& waiting = next->second;
        if (waiting.stage == Stage::new_arrival && waiting.admission.hello.link == 0 && services_.hooks().on_admit) {
            waiting.stage = Stage::being_judged;
            ask_on_admit(waiting.connection, newcomer_of(waiting.admission));
        }
        if (waiting.stage == Stage::being_judged) {
            ++next;
            continue;
        }
        const Arrival arrival = std::move(waiting_.extract(next++).mapped());
        const ConnectionId id = arrival.connection;
        match_->admit(id, arrival.admission, local_now());
        {
            const std::scoped_lock lock{mutex_};
            secrets_ = match_->secrets();
        }
        if (!arrival.rest.empty() && connections_.contains(id)) match_->receive(id, arrival.rest, local_now());
        may_tick_ = may_tick_ || (!arrival.admission.hello.spectate && connections_.contains(id));
        reporter_.report_counts(*match_);
    }
}

void HostedMatch::ask_on_admit(ConnectionId connection, const Newcomer& newcomer) {
    auto decision = std::make_shared<Decision>();
    const auto apply = [connection, decision](HostedMatch& self) {
        const auto found = self.waiting_.find(connection);
        if (found == self.waiting_.end()) return;
        if (decision->refusal) {
            return self.refuse(self.waiting_.extract(found).mapped(), {Reason::denied, *decision->refusal});
        }
        WaitingArrival& waiting = found->second;
        waiting.stage = WaitingArrival::Stage::accepted;
        waiting.admission.seat = decision->only_seat;
        waiting.admission.hello.spectate = waiting.admission.hello.spectate || decision->must_watch;
        self.admit_waiting();
    };
    services_.hook_threads.run(
        {[factory = services_.factory, match = AnyMatchHandle{mailbox_}, newcomer, decision] {
             *decision = factory->hooks().on_admit(match, newcomer);
         },
         [&services = services_, match = name(), weak = weak_from_this(), decision, apply](const auto& failure) {
             if (failure) {
                 services.report_hook_failure("on_admit", match, *failure);
                 *decision = Decision::refuse("the server could not check who may join");
             }
             post(weak, apply);
         }});
}

void HostedMatch::refuse(const Arrival& arrival, const Refusal& refusal) {
    services_.report_refusal(refusal, {{"match", name()}, {"name", arrival.admission.identity.name}});
    if (const auto connection = connections_.extract(arrival.connection)) {
        connection.mapped().send(arrival.admission.last_words(refusal));
    }
}

}  // namespace instep
