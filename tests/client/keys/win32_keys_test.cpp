#include <instep/client/win32_keys.hpp>

#include <set>
#include <vector>

#include "support/catch.hpp"

using namespace instep;
using enum KeyState;

namespace {

constexpr unsigned set_focus = 0x7, kill_focus = 0x8;
constexpr unsigned key_down = 0x100, key_up = 0x101, sys_key_down = 0x104, sys_key_up = 0x105, sys_command = 0x112;
constexpr unsigned mouse_move = 0x200, left_down = 0x201, left_up = 0x202, x_down = 0x20B, x_up = 0x20C;
constexpr unsigned repeat = 1U << 30U;

/// A key as Windows describes it: in messages, and to GetKeyState.
struct Physical {
    unsigned reported;
    unsigned scan_code;
    unsigned tracked = reported;
};

constexpr Physical w{'W', 0x11};
constexpr Physical left_shift{0x10, 0x2A, 0xA0};
constexpr Physical right_shift{0x10, 0x36, 0xA1};
constexpr Physical left_ctrl{0x11, 0x1D, 0xA2};
constexpr Physical right_alt{0x12, 0x138, 0xA5};

class Desktop final : public Win32System {
public:
    KeyManager keys;
    std::set<int> down_now;
    std::uint32_t time = 1000;
    void* captured = nullptr;

    bool send(unsigned message, std::uintptr_t wparam = 0, std::uint32_t lparam = 0) {
        return adapter_.handle(this, message, wparam, static_cast<std::int32_t>(lparam));
    }

    bool down(Physical key, unsigned flags = 0, unsigned message = key_down) {
        down_now.insert(static_cast<int>(key.tracked));
        return send(message, key.reported, key.scan_code << 16U | flags | 1U);
    }

    void up(Physical key, unsigned message = key_up) {
        down_now.erase(static_cast<int>(key.tracked));
        send(message, key.reported, key.scan_code << 16U | 0xC0000001U);
    }

    FrameKeys frame() {
        adapter_.flush();
        return keys.take();
    }

    std::vector<KeyState> frames(Key key, int count) {
        std::vector<KeyState> states;
        states.reserve(count);
        for (int i = 0; i < count; ++i) states.push_back(frame().state(key));
        return states;
    }

    std::uint32_t message_time() override { return time; }
    bool is_down(int virtual_key) override { return down_now.contains(virtual_key); }
    void capture_mouse(void* window) override { captured = window; }

private:
    Win32Keys adapter_{keys, *this};
};

}  // namespace

TEST_CASE("auto-repeat adds no tap") {
    Desktop desktop;
    desktop.down(w);
    CHECK(desktop.frame().state(Key::w) == tap);
    desktop.down(w, repeat);
    desktop.down(w, repeat);
    CHECK(desktop.frames(Key::w, 2) == std::vector{hold, hold});
    desktop.up(w);
    CHECK(desktop.frames(Key::w, 2) == std::vector{away, none});
}

TEST_CASE("a key that is still down when focus returns stays up until it is pressed again") {
    Desktop desktop;
    desktop.down(w);
    REQUIRE(desktop.frames(Key::w, 2) == std::vector{tap, hold});
    desktop.send(kill_focus);
    CHECK(desktop.frames(Key::w, 2) == std::vector{away, none});
    desktop.send(set_focus);
    desktop.down(w, repeat);
    CHECK(desktop.frame().state(Key::w) == none);
    desktop.up(w);
    CHECK(desktop.frame().state(Key::w) == none);
    desktop.down(w);
    CHECK(desktop.frame().state(Key::w) == tap);
}

TEST_CASE("both Shifts are released although Windows reports only one") {
    Desktop desktop;
    desktop.down(left_shift);
    desktop.down(right_shift);
    const FrameKeys both = desktop.frame();
    REQUIRE((both.is_held(Key::left_shift) && both.is_held(Key::right_shift)));

    desktop.down_now.clear();
    desktop.up(right_shift);
    for (const KeyState expected : {away, none}) {
        const FrameKeys snapshot = desktop.frame();
        CHECK(snapshot.state(Key::left_shift) == expected);
        CHECK(snapshot.state(Key::right_shift) == expected);
    }
}

TEST_CASE("a key let go while the window was dragged is released") {
    Desktop desktop;
    desktop.down(w);
    REQUIRE(desktop.frames(Key::w, 2) == std::vector{tap, hold});
    desktop.down_now.clear();
    CHECK(desktop.frames(Key::w, 2) == std::vector{away, none});
}

TEST_CASE("W is W in Hangul mode and on a French keyboard") {
    const unsigned reported = GENERATE(0xE5U, unsigned{'Z'});
    Desktop desktop;
    desktop.down({reported, w.scan_code, reported == 0xE5U ? w.reported : reported});
    CHECK(desktop.frames(Key::w, 2) == std::vector{tap, hold});
    desktop.up(w);
    CHECK(desktop.frames(Key::w, 2) == std::vector{away, none});
}

TEST_CASE("the Hangul key taps each time although it is never released") {
    Desktop desktop;
    desktop.down({0x15, 0xF2});
    CHECK(desktop.frames(Key::hangul, 3) == std::vector{tap, away, none});
    desktop.down({0x15, 0xF2}, repeat);
    CHECK(desktop.frames(Key::hangul, 3) == std::vector{tap, away, none});
}

TEST_CASE("a right Alt that serves as the Hangul key taps once and holds no Alt") {
    Desktop desktop;
    desktop.down({0x15, right_alt.scan_code});
    desktop.down({0x15, right_alt.scan_code}, repeat);
    CHECK_FALSE(desktop.keys.is_held(Key::right_alt));
    CHECK(desktop.frames(Key::hangul, 3) == std::vector{tap, away, none});
}

TEST_CASE("AltGr is a right Alt and no Ctrl") {
    Desktop desktop;
    desktop.down(left_ctrl);
    const bool real_ctrl = GENERATE(false, true);
    if (real_ctrl) desktop.time += 50;
    desktop.down(right_alt);
    const FrameKeys snapshot = desktop.frame();
    CHECK(snapshot.state(Key::right_alt) == tap);
    CHECK(snapshot.state(Key::left_ctrl) == (real_ctrl ? tap : none));
}

TEST_CASE("a left Ctrl on its own shows in the same frame, however short") {
    Desktop desktop;
    desktop.down(left_ctrl);
    CHECK(desktop.frames(Key::left_ctrl, 2) == std::vector{tap, hold});
    desktop.up(left_ctrl);
    desktop.down(left_ctrl);
    desktop.up(left_ctrl);
    CHECK(desktop.frames(Key::left_ctrl, 3) == std::vector{tap, away, none});
}

TEST_CASE("Alt and F10 are keys and open no menu, and Alt+F4 still closes") {
    constexpr Physical f10{0x79, 0x44};
    Desktop desktop;
    desktop.down(f10, 0, sys_key_down);
    desktop.up(f10, sys_key_up);
    CHECK(desktop.frame().state(Key::f10) == tap);
    CHECK(desktop.send(sys_command, 0xF100));
    CHECK_FALSE(desktop.down({0x73, 0x3E}, 0, sys_key_down));
    CHECK_FALSE(desktop.send(sys_command, 0xF060));
}

TEST_CASE("Print Screen taps on its lone release") {
    Desktop desktop;
    desktop.up({0x2C, 0x137});
    CHECK(desktop.frames(Key::print_screen, 3) == std::vector{tap, away, none});
}

TEST_CASE("every key has a scan code") {
    Desktop desktop;
    std::set<Key> seen;
    for (unsigned code = 0; code < 0x200; ++code) {
        desktop.down({1, code});
        desktop.up({1, code});
        const FrameKeys snapshot = desktop.frame();
        for (std::size_t key = 0; key < key_count; ++key) {
            if (snapshot.was_pressed(static_cast<Key>(key))) seen.insert(static_cast<Key>(key));
        }
    }
    constexpr std::size_t mouse_buttons = 5;
    CHECK(seen.size() == key_count - mouse_buttons);
}

TEST_CASE("the mouse is captured while any button is down, and may leave the window") {
    Desktop desktop;
    desktop.down_now = {0x01, 0x06};
    desktop.send(left_down, 1, 0x00140010);
    desktop.send(x_down, 0x20041, 0x00140010);
    desktop.send(mouse_move, 0x41, 0xFFFEFFF6);
    const FrameKeys snapshot = desktop.frame();
    CHECK(snapshot.pointer == Point{-10, -2});
    CHECK((snapshot.is_held(Key::mouse_left) && snapshot.is_held(Key::mouse_forward)));
    CHECK_FALSE(snapshot.is_held(Key::mouse_back));

    desktop.send(left_up, 0x40);
    CHECK(desktop.captured == &desktop);
    desktop.send(x_up, 0x20000);
    CHECK(desktop.captured == nullptr);
}
