// From the key manager to what a game reads, through the queue that turns frames into ticks.

#include <vector>

#include <instep/client/key_manager.hpp>
#include <instep/sim/fixed_step.hpp>
#include <instep/sim/game_rules.hpp>

#include "protocol/input_queue.hpp"
#include "support/catch.hpp"
#include "support/race.hpp"

using namespace instep;
using namespace std::chrono_literals;
using test::Race;
using enum KeyState;

namespace {

class Loop {
public:
    KeyManager keys;
    /// Of Space, on every tick so far.
    std::vector<KeyState> states;

    Loop() {
        Bytes join;
        add_entry(join, {EntryKind::join, 0, encode(Identity{})});
        simulation_.step(join);
    }

    void frame(int ticks) {
        const Race::Input input = keys.take();
        queue_.push(simulation_.tick() + 1, encode(input));
        for (; ticks > 0; --ticks) {
            Bytes turn;
            queue_.consume(queue_.fold(simulation_, 0, 0, turn));
            simulation_.step(turn);
            states.push_back(player().key(Key::space));
        }
    }

    [[nodiscard]] const Player<Race::Input>& player() const { return simulation_.players().front(); }

private:
    GameRules<Race> rules_;
    Simulation<Race> simulation_ = rules_.simulate(1);
    InputQueue queue_{rules_};
};

}  // namespace

TEST_CASE("a press is one tap however frames and ticks interleave") {
    Loop loop;
    loop.keys.press(Key::space);
    for (const int ticks : {0, 0, 2, 1}) loop.frame(ticks);
    CHECK(loop.states == std::vector{tap, hold, hold});
}

TEST_CASE("taps within one tick each get a tick of their own") {
    const int taps = GENERATE(1, 2);
    Loop loop;
    for (int i = 0; i < taps; ++i) {
        loop.keys.press(Key::space);
        loop.frame(0);
        loop.keys.release(Key::space);
        loop.frame(0);
    }
    loop.frame(taps + 2);
    CHECK(loop.states == (taps == 1 ? std::vector{tap, away, none} : std::vector{tap, tap, away, none}));
}

TEST_CASE("losing focus puts the release in the input stream") {
    Loop loop;
    loop.keys.press(Key::space);
    loop.frame(2);
    loop.keys.set_focus(false);
    loop.frame(2);
    loop.keys.release(Key::space);
    loop.frame(1);
    CHECK(loop.states == std::vector{tap, hold, away, none, none});
}

TEST_CASE("ten quick presses are ten taps at any frame rate") {
    const int frame_rate = GENERATE(20, 60, 240);
    const std::chrono::nanoseconds frame_time = std::chrono::nanoseconds{1s} / frame_rate;
    Loop loop;
    FixedStep clock{60};
    int presses = 0;
    for (int frame = 1; frame <= frame_rate; ++frame) {
        for (; presses < 10 && presses * 35ms < frame * frame_time; ++presses) loop.keys.tap(Key::space);
        loop.frame(clock.advance(frame_time));
    }
    CHECK(std::ranges::count(loop.states, tap) == 10);
}
