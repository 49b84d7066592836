#pragma once

#include <cstdint>
#include <string_view>

// clang-format off
/// Calls `X(name)` for every key, so that the enumerators and their names come from one list.
#define INSTEP_KEYS(X)                                                                                              \
    X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(i) X(j) X(k) X(l) X(m)                                                \
    X(n) X(o) X(p) X(q) X(r) X(s) X(t) X(u) X(v) X(w) X(x) X(y) X(z)                                                \
    X(digit0) X(digit1) X(digit2) X(digit3) X(digit4) X(digit5) X(digit6) X(digit7) X(digit8) X(digit9)             \
    X(f1) X(f2) X(f3) X(f4) X(f5) X(f6) X(f7) X(f8) X(f9) X(f10) X(f11) X(f12)                                      \
    X(f13) X(f14) X(f15) X(f16) X(f17) X(f18) X(f19) X(f20) X(f21) X(f22) X(f23) X(f24)                             \
    X(numpad0) X(numpad1) X(numpad2) X(numpad3) X(numpad4) X(numpad5) X(numpad6) X(numpad7) X(numpad8) X(numpad9)   \
    X(numpad_add) X(numpad_subtract) X(numpad_multiply) X(numpad_divide) X(numpad_decimal) X(numpad_enter)          \
    X(left) X(right) X(up) X(down)                                                                                  \
    X(left_shift) X(right_shift) X(left_ctrl) X(right_ctrl) X(left_alt) X(right_alt) X(left_meta) X(right_meta)     \
    X(space) X(enter) X(escape) X(tab) X(backspace) X(insert) X(del) X(home) X(end) X(page_up) X(page_down)         \
    X(caps_lock) X(num_lock) X(scroll_lock) X(print_screen) X(pause) X(menu)                                        \
    X(grave) X(minus) X(equals) X(left_bracket) X(right_bracket) X(backslash) X(semicolon) X(apostrophe)            \
    X(comma) X(period) X(slash) X(iso_backslash)                                                                    \
    X(hangul) X(hanja)                                                                                              \
    X(mouse_left) X(mouse_right) X(mouse_middle) X(mouse_back) X(mouse_forward)
// clang-format on

namespace instep {

/// A physical key or mouse button, named by what a US keyboard has in that place.
enum class Key : std::uint8_t {
#define INSTEP_ENUMERATOR(name) name,
    INSTEP_KEYS(INSTEP_ENUMERATOR) count
#undef INSTEP_ENUMERATOR
};

/// The enumerator's spelling. Replays match keys by it.
[[nodiscard]] std::string_view key_name(Key key);

enum class KeyState : std::uint8_t {
    none,  ///< Up, as on the tick before.
    tap,   ///< Pressed since the tick before, even if already released.
    hold,  ///< Still down.
    away,  ///< The first tick on which it is up.
};

/// `held` is the key's position now, `pressed` says that it went down since the last tick, and `was_active` that
/// either was true on the last tick.
[[nodiscard]] constexpr KeyState key_state(bool held, bool pressed, bool was_active) {
    if (pressed) return KeyState::tap;
    if (held) return KeyState::hold;
    return was_active ? KeyState::away : KeyState::none;
}

}  // namespace instep
