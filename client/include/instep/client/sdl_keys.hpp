#pragma once

// All inline, so that only a program that includes this header needs SDL2.

#include <array>
#include <optional>

#include <SDL_events.h>

#include <instep/client/key_manager.hpp>

namespace instep {

/// The key at one of SDL's scan codes, which name places on the keyboard whatever its layout.
[[nodiscard]] inline std::optional<Key> key_at(SDL_Scancode code) {
    /// Scan codes `first` to `last` are consecutive keys from `key` on.
    struct Run {
        SDL_Scancode first;
        Key key;
        SDL_Scancode last = first;
    };
    // clang-format off
    static constexpr auto runs = std::to_array<Run>({
        {SDL_SCANCODE_A, Key::a, SDL_SCANCODE_Z},
        {SDL_SCANCODE_0, Key::digit0}, {SDL_SCANCODE_1, Key::digit1, SDL_SCANCODE_9},
        {SDL_SCANCODE_F1, Key::f1, SDL_SCANCODE_F12}, {SDL_SCANCODE_F13, Key::f13, SDL_SCANCODE_F24},
        {SDL_SCANCODE_KP_0, Key::numpad0}, {SDL_SCANCODE_KP_1, Key::numpad1, SDL_SCANCODE_KP_9},
        {SDL_SCANCODE_KP_PLUS, Key::numpad_add}, {SDL_SCANCODE_KP_MINUS, Key::numpad_subtract},
        {SDL_SCANCODE_KP_MULTIPLY, Key::numpad_multiply}, {SDL_SCANCODE_KP_DIVIDE, Key::numpad_divide},
        {SDL_SCANCODE_KP_PERIOD, Key::numpad_decimal}, {SDL_SCANCODE_KP_ENTER, Key::numpad_enter},
        {SDL_SCANCODE_LEFT, Key::left}, {SDL_SCANCODE_RIGHT, Key::right},
        {SDL_SCANCODE_UP, Key::up}, {SDL_SCANCODE_DOWN, Key::down},
        {SDL_SCANCODE_LSHIFT, Key::left_shift}, {SDL_SCANCODE_RSHIFT, Key::right_shift},
        {SDL_SCANCODE_LCTRL, Key::left_ctrl}, {SDL_SCANCODE_RCTRL, Key::right_ctrl},
        {SDL_SCANCODE_LALT, Key::left_alt}, {SDL_SCANCODE_RALT, Key::right_alt},
        {SDL_SCANCODE_LGUI, Key::left_meta}, {SDL_SCANCODE_RGUI, Key::right_meta},
        {SDL_SCANCODE_SPACE, Key::space}, {SDL_SCANCODE_RETURN, Key::enter}, {SDL_SCANCODE_ESCAPE, Key::escape},
        {SDL_SCANCODE_TAB, Key::tab}, {SDL_SCANCODE_BACKSPACE, Key::backspace}, {SDL_SCANCODE_INSERT, Key::insert},
        {SDL_SCANCODE_DELETE, Key::del}, {SDL_SCANCODE_HOME, Key::home}, {SDL_SCANCODE_END, Key::end},
        {SDL_SCANCODE_PAGEUP, Key::page_up}, {SDL_SCANCODE_PAGEDOWN, Key::page_down},
        {SDL_SCANCODE_CAPSLOCK, Key::caps_lock}, {SDL_SCANCODE_NUMLOCKCLEAR, Key::num_lock},
        {SDL_SCANCODE_SCROLLLOCK, Key::scroll_lock}, {SDL_SCANCODE_PRINTSCREEN, Key::print_screen},
        {SDL_SCANCODE_PAUSE, Key::pause}, {SDL_SCANCODE_APPLICATION, Key::menu},
        {SDL_SCANCODE_GRAVE, Key::grave}, {SDL_SCANCODE_MINUS, Key::minus}, {SDL_SCANCODE_EQUALS, Key::equals},
        {SDL_SCANCODE_LEFTBRACKET, Key::left_bracket}, {SDL_SCANCODE_RIGHTBRACKET, Key::right_bracket},
        {SDL_SCANCODE_BACKSLASH, Key::backslash}, {SDL_SCANCODE_SEMICOLON, Key::semicolon},
        {SDL_SCANCODE_APOSTROPHE, Key::apostrophe}, {SDL_SCANCODE_COMMA, Key::comma},
        {SDL_SCANCODE_PERIOD, Key::period}, {SDL_SCANCODE_SLASH, Key::slash},
        {SDL_SCANCODE_NONUSBACKSLASH, Key::iso_backslash},
        {SDL_SCANCODE_LANG1, Key::hangul}, {SDL_SCANCODE_LANG2, Key::hanja},
    });
    // clang-format on
    for (const Run& run : runs) {
        if (code >= run.first && code <= run.last) {
            return static_cast<Key>(static_cast<int>(run.key) + (code - run.first));
        }
    }
    return std::nullopt;
}

/// Feeds a key manager from an SDL2 event loop. Pass every event. Call `SDL_StopTextInput` during play, or an input
/// method keeps the letters for itself.
inline void feed(KeyManager& keys, const SDL_Event& event) {
    static constexpr std::array buttons{Key::mouse_left, Key::mouse_middle, Key::mouse_right, Key::mouse_back,
                                        Key::mouse_forward};
    std::optional<Key> key;
    switch (event.type) {
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_GAINED) keys.set_focus(true);
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) keys.set_focus(false);
            break;
        case SDL_MOUSEMOTION: keys.move_pointer({event.motion.x, event.motion.y}); break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            keys.move_pointer({event.button.x, event.button.y});
            if (event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_X2) {
                key = buttons[event.button.button - 1U];
            }
            break;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            if (event.key.repeat == 0) key = key_at(event.key.keysym.scancode);
            break;
        default: break;
    }
    if (!key) return;

    if (event.type == SDL_KEYUP || event.type == SDL_MOUSEBUTTONUP) {
        keys.release(*key);
    } else if (key == Key::hangul || key == Key::hanja) {
        keys.tap(*key);  // Many keyboards send no release for these.
    } else {
        keys.press(*key);
    }
}

}  // namespace instep
