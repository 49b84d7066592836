#ifndef _WIN32

#include <instep/client/sdl_keys.hpp>

#include <set>

#include "support/catch.hpp"

using namespace instep;

namespace {

SDL_Event key_event(SDL_EventType type, SDL_Scancode code, bool repeat = false) {
    SDL_Event event{};
    event.key = {.type = type, .repeat = repeat ? Uint8{1} : Uint8{0}, .keysym = {.scancode = code}};
    return event;
}

SDL_Event window_event(SDL_WindowEventID id) {
    SDL_Event event{};
    event.window = {.type = SDL_WINDOWEVENT, .event = static_cast<Uint8>(id)};
    return event;
}

}  // namespace

TEST_CASE("every key has one SDL scan code") {
    std::multiset<Key> seen;
    for (int code = 0; code < SDL_NUM_SCANCODES; ++code) {
        if (const std::optional<Key> key = key_at(static_cast<SDL_Scancode>(code))) seen.insert(*key);
    }
    for (int key = 0; key < static_cast<int>(Key::mouse_left); ++key) REQUIRE(seen.count(static_cast<Key>(key)) == 1);
    CHECK(key_at(SDL_SCANCODE_9) == Key::digit9);
    CHECK(key_at(SDL_SCANCODE_F24) == Key::f24);
}

TEST_CASE("SDL's auto-repeat does not bring back a key that focus loss released") {
    KeyManager keys;
    feed(keys, key_event(SDL_KEYDOWN, SDL_SCANCODE_W));
    CHECK(keys.take().state(Key::w) == KeyState::tap);
    feed(keys, window_event(SDL_WINDOWEVENT_FOCUS_LOST));
    CHECK(keys.take().state(Key::w) == KeyState::away);
    feed(keys, window_event(SDL_WINDOWEVENT_FOCUS_GAINED));
    feed(keys, key_event(SDL_KEYDOWN, SDL_SCANCODE_W, true));
    CHECK(keys.take().state(Key::w) == KeyState::none);
}

TEST_CASE("SDL's Hangul key leaves nothing held") {
    KeyManager keys;
    feed(keys, key_event(SDL_KEYDOWN, SDL_SCANCODE_LANG1));
    CHECK(keys.take().state(Key::hangul) == KeyState::tap);
    CHECK(keys.take().state(Key::hangul) == KeyState::away);
}

TEST_CASE("an SDL click carries its button and position") {
    KeyManager keys;
    SDL_Event event{};
    event.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .x = 12, .y = -3};
    feed(keys, event);
    const FrameKeys snapshot = keys.take();
    CHECK(snapshot.state(Key::mouse_right) == KeyState::tap);
    CHECK(snapshot.pointer == Point{12, -3});
}

#endif
