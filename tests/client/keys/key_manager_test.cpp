#include <instep/client/key_manager.hpp>

#include <vector>

#include <instep/sim/keys.hpp>

#include "support/catch.hpp"

using namespace instep;
using enum KeyState;

namespace {

std::vector<KeyState> next_states(KeyManager& keys, Key key, int count) {
    std::vector<KeyState> states;
    states.reserve(count);
    for (int i = 0; i < count; ++i) states.push_back(keys.take().state(key));
    return states;
}

}  // namespace

TEST_CASE("a held key goes through tap, hold, away and none") {
    KeyManager keys;
    keys.press(Key::w);
    CHECK(next_states(keys, Key::w, 3) == std::vector{tap, hold, hold});
    keys.release(Key::w);
    CHECK(next_states(keys, Key::w, 2) == std::vector{away, none});
}

TEST_CASE("a tap shorter than a frame is still a tap") {
    KeyManager keys;
    keys.tap(Key::space);
    CHECK(next_states(keys, Key::space, 3) == std::vector{tap, away, none});
}

TEST_CASE("two taps within a frame come out in two frames") {
    KeyManager keys;
    keys.tap(Key::space);
    keys.tap(Key::space);
    CHECK(next_states(keys, Key::space, 4) == std::vector{tap, tap, away, none});
}

TEST_CASE("a stalled loop does not store up presses without limit") {
    KeyManager keys;
    for (int i = 0; i < 300; ++i) keys.tap(Key::space);
    CHECK(std::ranges::count(next_states(keys, Key::space, 300), tap) == KeyManager::max_waiting_presses);
}

TEST_CASE("losing focus releases a key once, and an unfocused window takes nothing") {
    KeyManager keys;
    keys.press(Key::w);
    keys.move_pointer({10, 20});
    REQUIRE(next_states(keys, Key::w, 2) == std::vector{tap, hold});

    keys.set_focus(false);
    CHECK(next_states(keys, Key::w, 2) == std::vector{away, none});
    keys.release(Key::w);
    keys.press(Key::w);
    keys.move_pointer({30, 40});
    CHECK(next_states(keys, Key::w, 2) == std::vector{none, none});
    CHECK(keys.take().pointer == Point{10, 20});

    keys.set_focus(true);
    CHECK(keys.take().state(Key::w) == none);
    keys.press(Key::w);
    CHECK(keys.take().state(Key::w) == tap);
}

TEST_CASE("a snapshot gives an input only the keys that it binds") {
    using Input = Keys<Key::w, Key::space>;
    KeyManager keys;
    for (const Key key : {Key::p, Key::digit7, Key::enter}) keys.press(key);
    const Input unbound = keys.take();
    CHECK(unbound == Input{});

    keys.press(Key::w);
    keys.tap(Key::space);
    const Input input = keys.take();
    CHECK((input.is_held(Key::w) && input.was_pressed(Key::w)));
    CHECK((!input.is_held(Key::space) && input.was_pressed(Key::space)));
}

TEST_CASE("the pointer is reported in the picture's units, within an input's range") {
    KeyManager keys;
    keys.map_pointer({100, 0}, 2);
    keys.move_pointer({300, -51});
    FrameKeys snapshot = keys.take();
    KeysAndPointer<Key::mouse_left> input = snapshot;
    CHECK(input.pointer_x == 100);
    CHECK(input.pointer_y == -26);

    snapshot.pointer = {1e6, -1e6};
    input = snapshot;
    CHECK(input.pointer_x == 32767);
    CHECK(input.pointer_y == -32768);
}
