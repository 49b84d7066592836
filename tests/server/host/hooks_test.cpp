// The owner's hooks and handles, and the state folder, on the threaded server over loopback.

#include <future>
#include <mutex>

#include <instep/client/connect.hpp>
#include <instep/offline/local_server.hpp>

#include "os/new_file.hpp"
#include "replay/replay_reader.hpp"
#include "support/catch.hpp"
#include "support/realm.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
using namespace instep::test;
using namespace std::chrono_literals;

namespace {

using Handle = MatchHandle<Realm>;

ConnectOptions as(const std::string& address, const std::string& match, const std::string& name) {
    ConnectOptions options;
    options.address = address;
    options.session.match = match;
    options.session.name = name;
    options.seat_folder.clear();
    return options;
}

ServerOptions short_matches() {
    ServerOptions options = LocalServer::default_options();
    options.match.settings = encode(Realm::Settings{.last_tick = 20});
    return options;
}

/// What hooks have been told, from any thread.
class Diary {
public:
    void add(std::string line) {
        const std::scoped_lock lock{mutex_};
        text_ += std::move(line) + '\n';
    }

    [[nodiscard]] LogSink sink() {
        return [this](const LogRecord& record) { add(std::string{record.message} + json_object(record.fields)); };
    }

    [[nodiscard]] std::string text() {
        const std::scoped_lock lock{mutex_};
        return text_;
    }

private:
    std::mutex mutex_;
    std::string text_;
};

}  // namespace

TEST_CASE("hooks set a match up, seat its clients, send it a command and receive its result") {
    Diary diary;
    std::optional<Handle> kept;
    std::optional<Outcome<Realm>> outcome;
    std::promise<void> ann_joined;
    std::promise<void> eve_joined;
    ServerHooks<Realm> hooks;
    hooks.on_create = [](const MatchRequest& request, MatchSetup<Realm>& setup) {
        if (request.match != "final") setup.refusal = "there is only the final";
        setup.settings.last_tick = 10 * setup.settings.rounds;
        setup.seed = 77;
        setup.players = 2;
    };
    hooks.on_admit = [](const Handle&, const Newcomer& who) {
        if (who.name == "cheat") return Decision::refuse("not you");
        if (who.name == "eve") return Decision::spectate();
        return who.name == "bob" ? Decision::admit() : Decision::seat(3);
    };
    hooks.on_join = [&](const Handle& match, const ClientInfo& client) {
        diary.add("join " + client.name);
        if (client.name == "eve") eve_joined.set_value();
        if (client.name != "ann") return;
        match.send(Grant{*client.seat, 50}).get();
        ann_joined.set_value();
    };
    hooks.on_start = [&](const Handle& match) { diary.add("start " + match.name()); };
    hooks.on_end = [&](const Handle& match, const Outcome<Realm>& ended) {
        kept = match;
        outcome = ended;
    };
    {
        ServerOptions options = LocalServer::default_options();
        options.allowed_settings = {"rounds=1..3"};
        const LocalServer server{make_rules<Realm>(), options, hooks};
        const auto asking = [&](const char* name, const char* rounds) {
            ConnectOptions asked = as(server.address(), "final", name);
            asked.session.settings = {{"rounds", rounds}};
            return connect<Realm>(asked);
        };
        CHECK(connect<Realm>(as(server.address(), "other", "ann")).wait().message == "there is only the final");
        CHECK_THAT(asking("ann", "4").wait().message, mentions("it allows rounds=1..3"));

        auto ann = asking("ann", "3");
        ann_joined.get_future().wait();
        CHECK(asking("cheat", "1").wait().refusal == Reason::denied);
        CHECK(asking("twin", "1").wait().message == "seat 3 is not free");
        auto eve = asking("eve", "1");
        eve_joined.get_future().wait();
        CHECK(Handle{server.match("final").value()}.inspect().get().clients.size() == 2);
        CHECK(asking("bob", "1").wait().end_cause == EndCause::result);
        CHECK(eve.wait().end_cause == EndCause::result);
        CHECK_FALSE(eve.update().seat);
        CHECK_FALSE(server.match("final"));
    }
    CHECK(diary.text() == "join ann\njoin eve\njoin bob\nstart final\n");
    CHECK(outcome.value().tick == 30);
    CHECK(outcome.value().result.value().gold[3] == 50);
    CHECK_THROWS_WITH(kept.value().pause().get(), "the match is over");
}

TEST_CASE("a slow or throwing hook holds up or fails only its own match or newcomer") {
    Diary diary;
    std::promise<void> release;
    const std::shared_future<void> released = release.get_future().share();
    std::atomic<int> stuck = 0;
    const auto misbehave = [&](const std::string& how) {
        if (how == "throws") throw Error{"the database password is hunter2"};
        if (how != "slow") return;
        ++stuck;
        stuck.notify_all();
        released.wait();
    };
    ServerHooks<Realm> hooks;
    hooks.on_create = [&](const MatchRequest& request, MatchSetup<Realm>&) { misbehave(request.match); };
    hooks.on_admit = [&](const Handle&, const Newcomer& who) {
        misbehave(who.name);
        return Decision::admit();
    };
    hooks.on_end = [&](const Handle&, const Outcome<Realm>&) { misbehave("throws"); };
    hooks.log = diary.sink();
    {
        const LocalServer server{make_rules<Realm>(), short_matches(), hooks};
        auto creating = connect<Realm>(as(server.address(), "slow", "ann"));
        auto joining = connect<Realm>(as(server.address(), "fine", "slow"));
        for (int seen = stuck; seen < 2; seen = stuck) stuck.wait(seen);

        CHECK(connect<Realm>(as(server.address(), "throws", "ann")).wait().message ==
              "the server could not set the match up");
        CHECK(connect<Realm>(as(server.address(), "fine", "throws")).wait().message ==
              "the server could not check who may join");
        CHECK(connect<Realm>(as(server.address(), "fine", "ann")).wait().end_cause == EndCause::result);
        release.set_value();
        CHECK(creating.wait().end_cause == EndCause::result);
    }
    for (const char* hook : {"on_create", "on_admit", "on_end"}) CHECK_THAT(diary.text(), mentions(hook));
    CHECK_THAT(diary.text(), mentions("hunter2"));
}

TEST_CASE("each match may have content of its own, which its clients must have too") {
    ServerHooks<Realm> hooks;
    hooks.load_content = [](const std::string& name) { return Realm::Content{.tax = std::stoi(name)}; };
    hooks.on_create = [](const MatchRequest& request, MatchSetup<Realm>& setup) { setup.content = request.match; };
    hooks.on_admit = [](const Handle& match, const Newcomer&) {
        match.send(Grant{0, 10}).get();
        return Decision::admit();
    };
    const LocalServer server{make_rules<Realm>(), short_matches(), hooks};
    Client<Realm> taxed{std::make_shared<const GameRules<Realm>>(Realm::Content{.tax = 3}),
                        as(server.address(), "3", "ann")};
    REQUIRE(taxed.wait().end_cause == EndCause::result);
    CHECK(taxed.update().result.value().gold[0] == 7);
    CHECK_THAT(connect<Realm>(as(server.address(), "4", "ann")).wait().message,
               mentions("the match's, which is \"4\""));
}

TEST_CASE("a suspended match is kept from another game and another server, and goes on under the same game") {
    struct Patched : Realm {
        void step(Step<Input, NoEffect, Command>& step, const Content& content) {
            Realm::step(step, content);
            ++books.gold[0];
        }
    };
    const ScratchFolder folder;
    ServerOptions options = LocalServer::default_options();
    options.storage.state = folder.path() / "state";
    options.storage.replays = folder.path() / "replays";
    options.match.settings = encode(Realm::Settings{.last_tick = 90});
    Diary diary;
    Log log{LogLevel::info, diary.sink()};
    EventWriter events{false};

    std::optional<Client<Realm>> ann;
    {
        Server first{make_rules<Realm>(), options, log, events};
        auto running = std::async(std::launch::async, [&] { return first.run(); });
        options.listen.port = first.port();
        ann.emplace(make_rules<Realm>(), as(to_string(options.listen), "m", "ann"));
        while (ann->update().confirmed_tick < 5) std::this_thread::yield();
        CHECK_THROWS_WITH((Server{make_rules<Realm>(), options, log, events}), mentions("another server is using"));
        first.suspend();
        CHECK(running.get() == 0);
    }
    {
        ServerOptions elsewhere = options;
        elsewhere.listen.port = 0;
        ServerHooks<Patched> hooks;
        hooks.log = diary.sink();
        const LocalServer patched{make_rules<Patched>(), elsewhere, hooks};
        CHECK_THROWS_WITH((LocalServer{make_rules<Realm>(), short_matches(), hooks}), mentions("for another game"));
    }
    CHECK_THAT(diary.text(), mentions("its files are kept") && mentions("its rules have changed"));
    {
        const LocalServer second{make_rules<Realm>(), options};
        CHECK(ann->wait().end_cause == EndCause::result);
    }

    CHECK_THAT(std::string{text_of(read_file(options.storage.state / "results.jsonl"))}, mentions(R"("tick":90)"));
    const std::vector files(std::filesystem::directory_iterator{options.storage.replays}, {});
    REQUIRE(files.size() == 1);
    ReplayReader replay{files.front()};
    while (replay.next()) continue;
    CHECK(replay.tick() == 90);
    CHECK_FALSE(replay.is_cut_short());
    for (const auto& left : std::filesystem::directory_iterator{options.storage.state})
        CHECK(left.path().extension() != ".ring");
}
