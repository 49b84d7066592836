// What a server's owner can do to a match, and matches that outlive their server.

#include <instep/common/replay_player.hpp>
#include <instep/desync/detail/verify.hpp>

#include "os/new_file.hpp"
#include "replay/replay_writer.hpp"
#include "support.hpp"
#include "support/realm.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
using namespace instep::test;

namespace {

using RealmMatch = VirtualMatch<Realm>;

VirtualOptions two_players() {
    VirtualOptions options;
    options.link = links::broadband;
    options.bots = false;
    options.frames_per_second = 60;
    options.keeps_state = true;
    return options;
}

std::size_t join(AnyVirtualMatch& match, const std::string& name, bool spectates = false) {
    VirtualClientOptions client;
    client.session.name = name;
    client.session.spectate = spectates;
    const std::size_t index = match.add_client(client);
    match.run_for(1s);
    return index;
}

Tick tick_of(const AnyVirtualMatch& match) {
    return match.match().status().tick;
}

/// Records the match from its start, with `finish` giving the file.
class Recorder {
public:
    explicit Recorder(AnyVirtualMatch& match) {
        match.on_start = [this, &match](const MatchHeader& header, ByteView snapshot) {
            writer_.emplace(header, tick_of(match), snapshot);
        };
        match.on_turn = [this](Tick, ByteView turn, std::uint64_t hash, ByteView) { writer_->add_turn(turn, hash); };
    }

    std::filesystem::path finish() {
        writer_->finish();
        NewFile file{folder_.path() / "match.replay"};
        file.write(writer_->take());
        return file.path();
    }

private:
    ScratchFolder folder_;
    std::optional<ReplayWriter> writer_;
};

}  // namespace

TEST_CASE("a command reaches the server, the views, a late joiner and the replay once each") {
    RealmMatch match{two_players()};
    Recorder recorder{match};
    match.run_for(1s);
    match.send(Grant{1, 7});
    match.send(Grant{1, 30});
    const std::size_t late = join(match, "late");

    CHECK(match.server().game().books.gold[1] == 37);
    for (const std::size_t client : {std::size_t{0}, late}) {
        CHECK(match.view(client).current.books.gold[1] == 37);
        check_in_sync(match, client);
    }
    const auto replay = recorder.finish();
    CHECK(verify(game_under_test<Realm>(), replay));
    const GameRules<Realm> rules;
    CHECK(rules.resume(load_match(rules, replay).snapshot).game().books.gold[1] == 37);
}

TEST_CASE("a command that is not valid, or one too many, is refused and the match goes on") {
    RealmMatch match{two_players()};
    match.run_for(1s);
    CHECK_THROWS_WITH(match.send(Grant{9, 1}), mentions("there is no such seat"));
    CHECK_THROWS_WITH(match.control().send_command(Bytes(9000)), mentions("the limit is 8,192"));
    int sent = 0;
    const auto flood = [&] {
        for (;; ++sent) match.send(Grant{0, 1});
    };
    CHECK_THROWS_WITH(flood(), mentions("are waiting"));
    match.run_for(1s);
    CHECK(match.view(0).current.books.gold[0] == sent);

    VirtualMatch<Tally> plain;
    plain.run_for(1s);
    CHECK_THROWS_WITH(plain.control().send_command({}), mentions("this game takes no commands"));
}

TEST_CASE("a build whose command has other fields is another game") {
    struct OtherRealm : Realm {
        using Command = Grant;
        void step(Step<Input, NoEffect, Command>& /*step*/, const Content& /*content*/) {}
    };
    CHECK(GameRules<OtherRealm>{}.info().state == GameRules<Realm>{}.info().state);
    CHECK(GameRules<OtherRealm>{}.info().identity != GameRules<Realm>{}.info().identity);
}

TEST_CASE("a player whom the step or the server removes is told why, and has left on the next tick") {
    RealmMatch match{two_players()};
    match.run_for(1s);
    const bool by_step = GENERATE(true, false);
    const Seat seat = seat_of(match, 1);
    const Tick sent_at = tick_of(match);
    by_step ? match.send(Banish{seat}) : match.control().kick(match.match().clients().at(seat).number, "banished");
    match.run_for(1s);

    CHECK(match.client(1).refusal() == Reason::kicked);
    CHECK(match.client(1).message() == "banished");
    CHECK(match.server().game().last_leave == sent_at + (by_step ? 2 : 1));
    check_in_sync(match, 0);
    CHECK_THROWS_WITH(match.control().kick(99, ""), mentions("no client number 99"));
}

TEST_CASE("a pause stops the clock, times nobody out, and loses no press that was taken") {
    RealmMatch match{two_players()};
    match.run_for(2s);
    REQUIRE(match.submit(0, Realm::tap()));
    match.control().set_paused(true);
    const Tick paused_at = tick_of(match);
    match.run_for(1s);
    CHECK(match.client(0).status() == Status::paused);
    CHECK_FALSE(match.submit(0, Realm::tap()));

    match.cut(1, 40s);
    match.freeze(0, 100s);
    const std::size_t late = join(match, "late");
    match.run_for(2min);
    CHECK(tick_of(match) == paused_at);
    CHECK(match.client(late).status() == Status::paused);
    CHECK(match.server_log().refusals.empty());

    match.control().set_paused(false);
    match.run_for(1s);
    CHECK(tick_of(match) - paused_at == Approx(60).margin(2));
    CHECK(match.server().game().books.taps[seat_of(match, 0)] == 1);
    CHECK(match.match().status().skipped == 0s);
    for (std::size_t client = 0; client < match.client_count(); ++client) {
        CHECK(is_live(match, client));
        check_in_sync(match, client);
    }
}

TEST_CASE("with pause_for_silence a breakpoint costs a quarter of a second, however long it is") {
    VirtualOptions options = two_players();
    options.match.pause_for_silence = GENERATE(true, false);
    RealmMatch match{options};
    match.run_for(2s);
    const Tick before = tick_of(match);
    match.freeze(0, 3min);
    match.run_for(3min);
    CHECK((tick_of(match) - before <= 18) == options.match.pause_for_silence);
    match.run_for(2s);
    CHECK(is_live(match, 0) == options.match.pause_for_silence);
    CHECK((match.server().game().ticks_away == 0) == options.match.pause_for_silence);

    match.kill(0);
    match.run_for(1s);
    CHECK(match.client(1).status() == Status::playing);
}

TEST_CASE("a match that the server ends, paused or not, ends for everyone on that tick") {
    RealmMatch match{two_players()};
    match.run_for(1s);
    match.control().set_paused(GENERATE(true, false));
    match.run_for(1s);
    const Tick last = tick_of(match);
    match.control().end();
    REQUIRE(match.run_to_end(1s));
    CHECK(match.client(0).end_cause() == EndCause::stopped);
    CHECK(match.client(0).confirmed()->tick() == last);
}

TEST_CASE("a saved match goes on with its tick numbers, and its players get their own seats back") {
    VirtualOptions options = two_players();
    options.clients = 0;
    options.match.settings = encode(Realm::Settings{.last_tick = 600});
    options.match.max_players = 2;
    RealmMatch today{options};
    Recorder recorder{today};
    join(today, "ann");
    REQUIRE(today.submit(join(today, "bob"), Realm::tap()));
    today.run_for(4s);
    const SavedMatch live = today.match().save();
    today.run_for(1s);
    const GameRules<Realm> rules;
    const auto replay = recorder.finish();
    const SavedMatch from_replay = load_match(rules, replay, live.tick);
    CHECK(from_replay.snapshot == live.snapshot);
    CHECK_THROWS_WITH(load_match(rules, replay, 5000), mentions("and not 5000"));
    store_match(live, replay);

    options.match.settings.reset();
    options.match.players = 2;
    options.match.saved = std::make_shared<SavedMatch>(load_match(rules, replay));
    RealmMatch tomorrow{options};
    Recorder next_recorder{tomorrow};
    const std::size_t bob = join(tomorrow, "bob");
    CHECK(tomorrow.client(join(tomorrow, "stranger")).message().contains("kept for the players who saved it"));
    if (GENERATE(false, true)) tomorrow.restart_server(100ms);
    tomorrow.run_for(70s);
    CHECK(tick_of(tomorrow) == live.tick);
    const std::size_t ann = join(tomorrow, "ann");
    REQUIRE(tomorrow.submit(bob, Realm::tap()));
    REQUIRE(tomorrow.run_to_end(5s));

    CHECK(seat_of(tomorrow, ann) == 0);
    CHECK(seat_of(tomorrow, bob) == 1);
    CHECK(tick_of(tomorrow) == 600);
    CHECK(tomorrow.view(ann).result.value().taps[1] == 2);
    CHECK(tomorrow.server().game().ticks_away == 0);
    CHECK(verify(game_under_test<Realm>(), next_recorder.finish()));

    options.match.saved = std::make_shared<SavedMatch>(tomorrow.match().save());
    CHECK_THROWS_WITH(RealmMatch{options}, mentions("the saved match is over"));
    CHECK_THROWS_WITH(VirtualMatch<Tally>{options}, mentions("the saved match has \"realm\""));
}

TEST_CASE("a saved seat that nobody claims is given up") {
    RealmMatch today{two_players()};
    today.run_for(1s);
    VirtualOptions options = two_players();
    options.clients = 1;
    options.match.reclaim_limit = 2s;
    options.match.saved = std::make_shared<SavedMatch>(today.match().save());
    RealmMatch tomorrow{options};
    tomorrow.run_for(3s);
    CHECK(tomorrow.server().players().size() == 1);
    CHECK(tomorrow.server().game().ticks_away == 120);
}

TEST_CASE("a restart keeps a pause and the commands that wait, and the game never sees its players as away") {
    RealmMatch match{two_players()};
    match.run_for(6s);
    match.control().set_paused(true);
    match.send(Grant{0, 5});
    match.run_for(100ms);
    const Tick paused_at = tick_of(match);
    match.restart_server(20s);
    match.run_for(22s);
    CHECK(match.client(1).status() == Status::paused);
    CHECK(tick_of(match) == paused_at);

    match.control().set_paused(false);
    match.run_for(1s);
    CHECK(match.view(1).current.books.gold[0] == 5);
    CHECK(match.server().game().ticks_away == 0);
    CHECK(std::chrono::abs(match.clock_error(1).value()) < 5ms);
}

TEST_CASE("a restart does not show a delayed spectator the present") {
    VirtualOptions options = two_players();
    options.match.spectator_delay = 3s;
    RealmMatch match{options};
    match.run_for(5s);
    const std::size_t watcher = join(match, "watcher", true);
    match.restart_server(100ms);
    CHECK_FALSE(match.run_until([&] { return lag_of(match, watcher) < 179; }, 6s));
    CHECK(lag_of(match, watcher) < 190);
}

TEST_CASE("after a power cut the match goes on from a few seconds earlier, and its clients reload") {
    RealmMatch match{two_players()};
    match.run_for(11s);
    const Tick before = tick_of(match);
    match.restart_server(1s, true);
    match.run_for(1001ms);
    CHECK(before - tick_of(match) == Approx(150).margin(120));

    match.run_for(2s);
    REQUIRE(match.submit(0, Realm::tap()));
    match.run_for(4s);
    CHECK(match.view(1).current.books.taps[seat_of(match, 0)] == 1);
    CHECK(is_live(match, 0));
    check_in_sync(match, 0);
}

namespace {

/// A short match whose server is killed again and again, also as it starts, as it recovers and as it ends.
class RestartSwarm {
public:
    RestartSwarm(std::uint64_t seed, bool loses_power)
        : rng_{seed, 98}, tick_rate_{10 << rng_.below(3)}, loses_power_{loses_power}, match_{options(seed)} {
        const auto is_in = [&](std::size_t client) { return match_.client(client).confirmed() != nullptr; };
        REQUIRE(match_.run_until([&] { return is_in(0) && is_in(1); }, 10s));
        if (loses_power) match_.run_for(4500ms);  // Until a checkpoint has the players.
    }

    /// What went wrong, or nothing.
    std::string play() {
        while (tick_of(match_) < presses_end() && fault_.empty()) act(true);
        // A press that comes after the last tick is no fault of the server's.
        match_.run_for(until_up());
        match_.run_until([&] { return match_.server().game().books == expected_; }, 3s);
        while (!match_.match().status().result && fault_.empty()) act(false);
        if (rng_.below(2) == 0) restart();
        match_.run_for(until_up());
        if (!fault_.empty()) return fault_;
        if (!match_.run_to_end(15s)) return "the match does not end";

        if (decode<Realm::Books>(match_.match().status().result.value()) != expected_) {
            return "a press or a command was lost or doubled";
        }
        for (std::size_t client = 0; client < 2; ++client) {
            if (match_.client_log(client).ticks_wrong > 0 || match_.client(client).stats().desyncs > 0)
                return "a desync";
            if (match_.view(client).result != expected_)
                return "no result: " + std::string{match_.client(client).message()};
        }
        return {};
    }

    [[nodiscard]] int restarts() const { return restarts_; }

private:
    [[nodiscard]] Tick presses_end() const { return 5 * Tick{tick_rate_}; }
    [[nodiscard]] Duration until_up() const { return std::max<Duration>(up_at_ - match_.now(), 0s); }

    VirtualOptions options(std::uint64_t seed) {
        VirtualOptions chosen;
        chosen.seed = seed;
        chosen.link = std::array{links::lan, links::broadband, links::wifi, links::lossy}[rng_.below(4)];
        chosen.bots = false;
        chosen.keeps_state = true;
        chosen.match.tick_rate = tick_rate_;
        chosen.match.settings = encode(Realm::Settings{.last_tick = 9 * tick_rate_});
        return chosen;
    }

    void act(bool may_press) {
        match_.run_for(std::chrono::microseconds{1 + rng_.below(100'000)});
        for (std::size_t client = 0; client < 2; ++client) {
            const Session& session = match_.client(client);
            if (is_final(session.status()) && !session.result()) fault_ = session.message();
            if (session.confirmed()->tick() < confirmed_[client]) fault_ = "a confirmed tick was undone";
            confirmed_[client] = session.confirmed()->tick();
        }
        if (!fault_.empty()) return;
        if (rng_.below(30) == 0) return restart();
        if (!may_press || rng_.below(2) == 0) return;

        const std::size_t client = rng_.below(2);
        const Seat seat = seat_of(match_, client);
        if (match_.submit(client, Realm::tap())) ++expected_.taps[seat];
        if (until_up() > 0s || match_.match().status().ending || rng_.below(4) != 0) return;
        match_.send(Grant{seat, 1});
        ++expected_.gold[seat];
    }

    void restart() {
        const Duration downtime = std::chrono::milliseconds{1 + rng_.below(600)};
        match_.restart_server(downtime, loses_power_);
        up_at_ = match_.now() + downtime;
        ++restarts_;
    }

    Rng rng_;
    int tick_rate_;
    bool loses_power_;
    RealmMatch match_;
    Realm::Books expected_;
    std::array<Tick, 2> confirmed_{};
    Duration up_at_{};
    int restarts_ = 0;
    std::string fault_;
};

}  // namespace

TEST_CASE("a server that is killed at random points loses no tick, press, command or result", "[restarts]") {
    const std::uint64_t first = swarm_setting("INSTEP_SWARM_FIRST", 1);
    const std::uint64_t count = swarm_setting("INSTEP_SWARM_SEEDS", 30);
    std::uint64_t restarts = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        INFO("INSTEP_SWARM_FIRST=" << seed);
        RestartSwarm swarm{seed, false};
        CHECK(swarm.play() == "");
        restarts += swarm.restarts();
    }
    CHECK(restarts >= count);
}

TEST_CASE("that swarm notices a server that forgets its last turns") {
    std::string faults;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) faults += RestartSwarm{seed, true}.play();
    CHECK_THAT(faults, mentions("undone"));
}
