#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// One seeded server, on which every kind of trouble happens at random while each player's presses are counted.
class Swarm {
public:
    explicit Swarm(std::uint64_t seed)
        : rng_{seed, 99},
          tick_rate_{pick({20, 60, 60, 144})},
          delay_{pick({0s, 0s, 2s, 12s})},
          match_count_{pick({1U, 2U, 3U})},
          match_{{.seed = seed,
                  .clients = 0,
                  .split_reads = true,
                  .match = {.tick_rate = tick_rate_, .spectator_delay = delay_},
                  .job_time = pick({2ms, 40ms}),
                  .slow_job_time = pick({2ms, 4000ms}),
                  .keeps_state = true}} {
        match_.on_turn = [this](Tick, ByteView, std::uint64_t, ByteView) { note_leavers(); };
        add({.link = links::broadband}, 0);
        match_.run_for(300ms);
        for (std::uint32_t match = 0; match < match_count_; ++match) join(match, false);
        match_.run_for(1s);
    }

    void play(Duration duration) {
        while (match_.now() - paused_ < duration) {
            const std::size_t index = press_at_random();
            check_joins();
            if (index != witness && !members_[index].has_left && rng_.below(20) == 0) make_trouble(index);
        }
    }

    void settle_and_check() {
        match_.run_for(25s);
        // Desyncs can come faster than slow jobs explain them, and presses faster than a low tick rate takes them.
        for (int waited = 0; waited < 100 && has_unexplained_desync(); ++waited) match_.run_for(1s);
        for (std::int64_t seen = -1; std::exchange(seen, progress()) != progress();) match_.run_for(9s);
        for (std::size_t index = 0; index < members_.size(); ++index) check_member(index);
        REQUIRE(progress() > 20);

        match_.drain(0s);
        REQUIRE(match_.run_to_end(2s));
        for (std::size_t index = 0; index < members_.size(); ++index) {
            REQUIRE(match_.client(index).status() == Status::finished);
        }
    }

private:
    /// The first client. It has no trouble of its own, so it shows how soon control returns after a pause.
    static constexpr std::size_t witness = 0;

    struct Member {
        std::uint32_t match = 0;
        int presses = 0;
        /// By then it must have its first state, whatever the other matches are doing.
        Duration joined_by{};
        /// Until then it gets no more outages, so that none adds up to the minute that would cost it the seat.
        Duration troubled_until{};
        /// Each may lose its claim of a desync with its link, so that it plays the faulty tick again.
        std::uint64_t outages = 0;
        bool is_flawed = false;
        bool has_left = false;
        std::optional<int> shots_when_gone;
    };

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[rng_.below(std::ssize(choices))];
    }

    Duration random_up_to(std::chrono::microseconds limit) {
        return std::chrono::microseconds{1 + rng_.below(limit.count())};
    }

    void add(VirtualClientOptions options, std::uint32_t match) {
        options.session.match = "match " + std::to_string(match);
        match_.add_client(options);
        const Duration joined_by = match_.now() + 3s;
        members_.push_back({.match = match,
                            .joined_by = joined_by,
                            .troubled_until = joined_by,
                            .is_flawed = options.rules != nullptr});
    }

    void join(std::uint32_t match, bool spectates) {
        VirtualClientOptions options;
        options.link = links::all[rng_.below(std::ssize(links::all))];
        options.session.spectate = spectates;
        options.session.prediction_window = pick<Tick>({0, 8, 64});
        options.frames_per_second = pick({0, 30, 144});
        const Tick present = due_tick(MatchTime{match_.now() - paused_}, tick_rate_);
        if (rng_.below(3) == 0) options.rules = wrong_on(present + rng_.below(5 * tick_rate_));
        add(options, match);
    }

    std::size_t press_at_random() {
        match_.run_for(random_up_to(60ms));
        const std::size_t index = rng_.below(std::ssize(members_));
        // The witness presses less often, so that it has no backlog of its own at the lowest tick rate.
        if (!members_[index].has_left && (index != witness || rng_.below(8) == 0)) press(index);
        return index;
    }

    void press(std::size_t index) {
        if (match_.submit(index, Tally::tap())) ++members_[index].presses;
    }

    void check_joins() {
        for (std::size_t index = 0; index < members_.size(); ++index) {
            if (match_.now() < members_[index].joined_by || match_.client(index).confirmed() != nullptr) continue;
            // A restarted server has no state that is old enough for a delayed spectator.
            const std::optional<Welcome>& welcome = match_.client(index).welcome();
            if (has_restarted_ && welcome && welcome->delay_ticks > 0) continue;
            FAIL("client " << index << " has not joined: " << match_.client(index).message());
        }
    }

    void make_trouble(std::size_t index) {
        Member& member = members_[index];
        if (match_.now() < member.troubled_until) return;
        const Duration outage = random_up_to(pick({300ms, 3000ms, 15'000ms}));
        const std::uint32_t kind = rng_.below(13);
        if (kind < 3) {
            member.troubled_until = match_.now() + outage / 2;
            ++member.outages;
        }
        switch (kind) {
            case 0: return match_.cut(index, outage);
            case 1: return match_.freeze(index, outage);
            case 2: return match_.suspend(index, outage, rng_.below(2) == 0);
            case 3: return match_.reset_connection(index);
            case 4: return match_.set_round_trip(index, random_up_to(400ms));
            case 5: return match_.set_clock_speed(index, 1 + rng_.between(-500, 500) * 1e-6);
            case 6: return pause_server(random_up_to(pick({400ms, 400ms, 5000ms, 90'000ms})));
            case 7: return leave(index);
            case 8: return match_.change_port(index);
            case 9: return restart_server(random_up_to(pick({50ms, 2000ms})));
            default: {
                const std::uint32_t match = rng_.below(match_count_);
                return members_.size() < 10 ? join(match, rng_.below(4) == 0) : void();
            }
        }
    }

    /// A newcomer who meets a paused server gives up, as it should, so a pause waits for those who are joining.
    void pause_server(Duration pause) {
        if (match_.now() < members_.back().joined_by) return;
        match_.freeze_server(pause);
        paused_ += pause;
        for (const Duration end = match_.now() + pause; match_.now() < end;) press_at_random();

        INFO("after a pause of " << in_seconds(pause) << " s");
        const int walked = books_of(match_, witness).ticks_walked;
        REQUIRE(match_.submit(witness, Tally::press(Key::w)));
        REQUIRE(match_.run_until([&] { return books_of(match_, witness).ticks_walked > walked; }, 940ms));
        REQUIRE(match_.submit(witness, {}));
        match_.run_for(300ms);
    }

    void restart_server(Duration downtime) {
        if (match_.now() < members_.back().joined_by) return;
        match_.restart_server(downtime);
        has_restarted_ = true;
        paused_ += downtime;
        for (Member& member : members_) ++member.outages;
        // Until the witness has its controls back.
        for (const Duration end = match_.now() + downtime + 3s; match_.now() < end;) press_at_random();
    }

    /// It stays true if a notice was lost with its link.
    bool has_unexplained_desync() {
        for (std::size_t index = 0; index < members_.size(); ++index) {
            if (match_.client(index).stats().desyncs > match_.client_log(index).desyncs.size()) return true;
        }
        return false;
    }

    /// Shots and desyncs, over all matches.
    std::int64_t progress() {
        std::int64_t sum = 0;
        for (std::size_t first = 1; first <= match_count_; ++first) {
            sum += game_of(match_, first).total_shots + std::ssize(match_.server_log_of(first).desyncs);
        }
        return sum;
    }

    void check_member(std::size_t index) {
        const Member& member = members_[index];
        const Session& session = match_.client(index);
        INFO("client " << index << ": " << session.message());
        REQUIRE(match_.client_log(index).ticks_wrong == 0);
        REQUIRE(session.stats().desyncs <= (member.is_flawed ? 1 + member.outages : 0));
        if (member.has_left) {
            REQUIRE(member.shots_when_gone == member.presses);
            return;
        }
        REQUIRE(session.status() == Status::playing);
        REQUIRE(lag_of(match_, index) < session.welcome()->delay_ticks + tick_rate_);
        const auto tick = static_cast<std::size_t>(session.confirmed()->tick());
        REQUIRE(session.confirmed_hash() == match_.server_log_of(index).hashes.at(tick));
        if (!session.welcome()->seat) return;
        REQUIRE(books_of(match_, index).shots == member.presses);
        if (!member.is_flawed) REQUIRE(match_.view(index).current.books == game_of(match_, index).books);
    }

    /// A goodbye can carry the last presses only over a link that works, so the leaver first waits for its link.
    void leave(std::size_t index) {
        Member& member = members_[index];
        const Session& session = match_.client(index);
        if (member.match != 0 || !session.welcome() || !session.welcome()->seat) return;
        const auto is_level = [&] { return is_live(match_, index) && books_of(match_, index).shots == member.presses; };
        if (!match_.run_until(is_level, 500ms) || match_.now() < member.troubled_until + 8s) return;
        press(index);
        match_.client(index).leave();
        member.has_left = true;
    }

    void note_leavers() {
        for (std::size_t index = 0; index < members_.size(); ++index) {
            Member& member = members_[index];
            if (member.has_left && !member.shots_when_gone && books_of(match_, index).left_at > 0) {
                member.shots_when_gone = books_of(match_, index).shots;
            }
        }
    }

    Rng rng_;
    int tick_rate_;
    Duration delay_;
    std::uint32_t match_count_;
    VirtualMatch<Tally> match_;
    Duration paused_{};
    bool has_restarted_ = false;
    std::vector<Member> members_;
};

void run_swarms(std::uint64_t first_seed, std::uint64_t count) {
    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        INFO("INSTEP_SWARM_FIRST=" << seed);
        Swarm swarm{seed};
        swarm.play(40s);
        swarm.settle_and_check();
    }
}

}  // namespace

TEST_CASE("under every kind of trouble at once, each fault is one repair and each press happens once",
          "[swarm][long]") {
    run_swarms(swarm_setting("INSTEP_SWARM_FIRST", 1), swarm_setting("INSTEP_SWARM_SEEDS", 100));
}

TEST_CASE("so it is for a few more seeds, which the sanitizers have time for") {
    run_swarms(101, 3);
}
