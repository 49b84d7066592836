#include "match/history.hpp"

#include <set>

#include <instep/sim/game_rules.hpp>

#include "match/downloads.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// A state of `bytes`, at one tick a second.
struct Ballast {
    static constexpr std::string_view name = "ballast";
    static constexpr int version = 1;
    using Input = Keys<Key::space>;
    using Settings = std::uint32_t;

    Settings settings = 0;
    std::vector<std::uint8_t> bytes;

    void step(Step<Input>& /*step*/) { bytes.resize(settings); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(bytes));
    }
};

struct Played final : JobRunner {
    Played(std::uint32_t bytes, Tick delay) : simulation{rules.simulate(1, 1, bytes)}, history{simulation, delay} {}

    void play(Tick ticks, ByteView turn = {}) {
        for (; ticks > 0; --ticks) {
            simulation.step({});
            history.add(simulation, turn);
        }
    }

    void run(Job job) override { job(); }

    [[nodiscard]] LocalTime now() const { return LocalTime{history.tick() * 1s}; }

    GameRules<Ballast> rules;
    Simulation<Ballast> simulation;
    History history;
};

}  // namespace

TEST_CASE("an hour's delay keeps a bounded number of checkpoints, and one that spectators may see", "[long]") {
    constexpr std::uint32_t state_bytes = 1U << 20U;
    Played match{state_bytes, 3600};
    match.play(4000);
    std::set<Tick> checkpoints;
    for (Tick tick = match.history.first_tick(); tick < 3950; ++tick)
        checkpoints.insert(match.history.last_state_up_to(tick));
    CHECK(checkpoints.size() * state_bytes <= History::max_delay_bytes);
    CHECK(checkpoints.size() > 50);
    CHECK(match.history.last_state_up_to(400) <= 400);
    CHECK(match.history.excerpt(400, 400).resimulate(match.rules, [] { return true; }));
}

TEST_CASE("an hour's delay keeps a bounded amount of turns", "[long]") {
    Played match{0, 3600};
    const Bytes turn(max_turn_bytes);
    match.play(2000, turn);
    const auto held = static_cast<std::size_t>(match.history.tick() - match.history.first_tick());
    CHECK((held - 30) * turn.size() <= History::max_delay_bytes);
    CHECK(held > 1000);
}

TEST_CASE("clients that never finish a download pin only a few states, and keep nobody out", "[long]") {
    Played match{20U << 20U, 0};
    Downloads downloads{match.rules, match.history, match, 1};
    std::set<std::shared_ptr<Download>> pinned;
    for (int joiner = 0; joiner < 20; ++joiner) {
        match.play(1);
        const auto download = downloads.request(0, match.history.tick(), match.now());
        REQUIRE(download);
        CHECK(match.history.tick() - download->tick <= 5);
        if (joiner == 0) download->bytes_sent = 1000;
        pinned.insert(download);
        std::erase_if(pinned, [](const auto& each) { return each->is_withdrawn; });
        CHECK(pinned.size() <= 4);
    }
    CHECK(std::ranges::count(pinned, std::size_t{1000}, &Download::bytes_sent) == 1);
}
