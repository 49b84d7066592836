#include <cstdlib>
#include <string>
#include <vector>

#include <instep/common/program.hpp>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// One seeded match in which every kind of trouble happens at random, while each player's presses are counted.
class Swarm {
public:
    explicit Swarm(std::uint64_t seed)
        : rng_{seed, 99},
          match_{{.seed = seed, .clients = 0, .split_reads = true, .match = {.tick_rate = pick({20, 60, 60, 144})}}} {
        match_.on_turn = [this](Tick, ByteView, std::uint64_t, ByteView) { note_leavers(); };
        join();  // The first never leaves, so that the match goes on.
    }

    void play(Duration duration) {
        while (match_.now() < duration) {
            match_.run_for(random_up_to(60ms));
            const std::size_t index = rng_.below(static_cast<std::uint32_t>(members_.size()));
            if (members_[index].has_left) continue;
            if (match_.submit(index, Tally::tap())) ++members_[index].presses;
            if (rng_.below(20) == 0) make_trouble(index);
        }
    }

    void settle_and_check() {
        match_.run_for(25s);
        // At a low tick rate, presses can come faster than ticks, and the rest are still on their way.
        for (int shots = 0; shots != match_.server().game().total_shots; match_.run_for(3s)) {
            shots = match_.server().game().total_shots;
        }
        for (std::size_t index = 0; index < members_.size(); ++index) {
            const Member& member = members_[index];
            const Session& session = match_.client(index);
            INFO("client " << index << ": " << session.message());
            REQUIRE(match_.client_log(index).ticks_wrong == 0);
            REQUIRE(session.stats().desyncs == 0);
            if (member.has_left) {
                REQUIRE(member.shots_when_gone == member.presses);
                continue;
            }
            REQUIRE(session.status() == Status::playing);
            REQUIRE(lag_of(match_, index) < session.welcome()->tick_rate);
            REQUIRE(match_.view(index).current.books == match_.server().game().books);
            if (session.welcome()->seat) REQUIRE(books_of(match_, index).shots == member.presses);
        }
        REQUIRE(match_.server().game().total_shots > 20);
    }

private:
    struct Member {
        int presses = 0;
        /// Until then it gets no more outages, so that none adds up to the minute that would cost it the seat.
        Duration troubled_until{};
        bool has_left = false;
        std::optional<int> shots_when_gone;
    };

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[rng_.below(static_cast<std::uint32_t>(choices.size()))];
    }

    Duration random_up_to(std::chrono::microseconds limit) {
        return std::chrono::microseconds{1 + rng_.below(static_cast<std::uint32_t>(limit.count()))};
    }

    void join() {
        VirtualClientOptions options;
        options.link = pick({links::lan, links::broadband, links::wifi, links::lossy, links::upload});
        options.session.spectate = !members_.empty() && rng_.below(5) == 0;
        options.session.prediction_window = pick<Tick>({0, 8, 64});
        options.frames_per_second = pick({0, 30, 144});
        match_.add_client(options);
        members_.push_back({.troubled_until = match_.now() + 2s});
    }

    void make_trouble(std::size_t index) {
        Member& member = members_[index];
        if (match_.now() < member.troubled_until) return;
        const Duration outage = random_up_to(pick({300ms, 3000ms, 15'000ms}));
        const std::uint32_t kind = rng_.below(10);
        if (kind < 3) member.troubled_until = match_.now() + outage / 2;
        switch (kind) {
            case 0: return match_.cut(index, outage);
            case 1: return match_.freeze(index, outage);
            case 2: return match_.suspend(index, outage, rng_.below(2) == 0);
            case 3: return match_.reset_connection(index);
            case 4: return match_.set_round_trip(index, random_up_to(400ms));
            case 5: return match_.set_clock_speed(index, 1 + rng_.between(-500, 500) * 1e-6);
            case 6: return match_.freeze_server(random_up_to(400ms));
            case 7: return leave(index);
            default: return members_.size() < 8 ? join() : void();
        }
    }

    /// A goodbye can carry the last presses only over a link that works, so the leaver first waits for its link.
    void leave(std::size_t index) {
        Member& member = members_[index];
        const Session& session = match_.client(index);
        if (index == 0 || !session.welcome() || !session.welcome()->seat) return;
        const auto is_level = [&] { return is_live(match_, index) && books_of(match_, index).shots == member.presses; };
        if (!match_.run_until(is_level, 500ms) || match_.now() < member.troubled_until + 8s) return;
        if (match_.submit(index, Tally::tap())) ++member.presses;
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
    VirtualMatch<Tally> match_;
    std::vector<Member> members_;
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const auto text = environment_variable(name);
    return text ? std::stoull(*text) : otherwise;
}

void run_swarms(std::uint64_t first_seed, std::uint64_t count) {
    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        INFO("INSTEP_SWARM_FIRST=" << seed);
        Swarm swarm{seed};
        swarm.play(40s);
        swarm.settle_and_check();
    }
}

}  // namespace

TEST_CASE("under stalls, cuts, drift, suspends, joins and leaves, nothing desyncs and every press happens once",
          "[swarm][long]") {
    run_swarms(setting("INSTEP_SWARM_FIRST", 1), setting("INSTEP_SWARM_SEEDS", 100));
}

TEST_CASE("so it is for a few more seeds, which the sanitizers have time for") {
    run_swarms(101, 3);
}
