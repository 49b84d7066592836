#include <instep/client/win32_keys.hpp>

#include <algorithm>
#include <utility>

#include "scan_codes.hpp"

namespace instep {
namespace {

// The values of <windows.h>, spelled out so that this logic builds and is tested everywhere.
namespace wm {
constexpr unsigned set_focus = 0x0007;
constexpr unsigned kill_focus = 0x0008;
constexpr unsigned key_down = 0x0100;
constexpr unsigned key_up = 0x0101;
constexpr unsigned sys_key_down = 0x0104;
constexpr unsigned sys_key_up = 0x0105;
constexpr unsigned sys_command = 0x0112;
constexpr unsigned mouse_move = 0x0200;
constexpr unsigned left_button_down = 0x0201;
constexpr unsigned right_button_down = 0x0204;
constexpr unsigned middle_button_down = 0x0207;
constexpr unsigned x_button_down = 0x020B;
}  // namespace wm

namespace vk {
constexpr int hangul = 0x15;
constexpr int hanja = 0x19;
constexpr int process_key = 0xE5;
}  // namespace vk

constexpr std::uintptr_t command_mask = 0xFFF0;
constexpr std::uintptr_t key_menu_command = 0xF100;
constexpr std::uint32_t repeat_flag = 1U << 30U;
constexpr unsigned word_bits = 16;

struct Button {
    Key key;
    int virtual_key;
    unsigned down_message;  ///< Its release and double-click messages are the next two.
    unsigned x_button;
};

constexpr std::array buttons{
    Button{Key::mouse_left, 0x01, wm::left_button_down, 0},
    Button{Key::mouse_right, 0x02, wm::right_button_down, 0},
    Button{Key::mouse_middle, 0x04, wm::middle_button_down, 0},
    Button{Key::mouse_back, 0x05, wm::x_button_down, 1},
    Button{Key::mouse_forward, 0x06, wm::x_button_down, 2},
};

/// Messages name a modifier without its side, but `GetKeyState` can tell the sides apart.
int tracked_virtual_key(Key key, int reported) {
    switch (key) {
        case Key::left_shift: return 0xA0;
        case Key::right_shift: return 0xA1;
        case Key::left_ctrl: return 0xA2;
        case Key::right_ctrl: return 0xA3;
        case Key::left_alt: return 0xA4;
        case Key::right_alt: return 0xA5;
        default: return reported == vk::process_key ? 0 : reported;
    }
}

/// Coordinates are signed: a captured mouse can be left of or above the window.
Point pointer_position(std::uint32_t packed) {
    return {static_cast<std::int16_t>(packed), static_cast<std::int16_t>(packed >> word_bits)};
}

}  // namespace

bool Win32Keys::handle(void* window, unsigned message, std::uintptr_t wparam, std::intptr_t lparam) {
    const auto packed = static_cast<std::uint32_t>(lparam);
    switch (message) {
        case wm::set_focus:
        case wm::kill_focus:
            commit_left_ctrl();
            keys_.set_focus(message == wm::set_focus);
            return false;
        case wm::key_down:
        case wm::sys_key_down: handle_key(true, static_cast<int>(wparam), packed); return false;
        case wm::key_up:
        case wm::sys_key_up: handle_key(false, static_cast<int>(wparam), packed); return false;
        case wm::sys_command: return (wparam & command_mask) == key_menu_command;
        case wm::mouse_move: keys_.move_pointer(pointer_position(packed)); return false;
        default: break;
    }
    for (const Button& button : buttons) {
        const unsigned action = message - button.down_message;
        if (action > 2 || wparam >> word_bits != button.x_button) continue;
        keys_.move_pointer(pointer_position(packed));
        if (action == 1) {
            keys_.release(button.key);
        } else {
            press(button.key, button.virtual_key);
        }
        // Without the capture, a button let go outside the window would be reported to another one.
        const bool any_held = std::ranges::any_of(buttons, [&](const Button& each) { return keys_.is_held(each.key); });
        system_.capture_mouse(any_held ? window : nullptr);
    }
    return false;
}

void Win32Keys::flush() {
    commit_left_ctrl();
    for (std::size_t index = 0; index < key_count; ++index) {
        const auto key = static_cast<Key>(index);
        const int virtual_key = virtual_keys_[index];
        if (keys_.is_held(key) && virtual_key != 0 && !system_.is_down(virtual_key)) keys_.release(key);
    }
}

void Win32Keys::handle_key(bool down, int virtual_key, std::uint32_t flags) {
    const std::optional<Key> physical = key_at_scan_code(flags >> word_bits & (extended_scan_code | 0xFFU));
    // Some Korean layouts give these two jobs to the right Alt and Ctrl.
    std::optional<Key> key = physical;
    if (virtual_key == vk::hangul) key = Key::hangul;
    if (virtual_key == vk::hanja) key = Key::hanja;

    // AltGr arrives as a left Ctrl and a right Alt with one timestamp.
    if (down && key == Key::right_alt && left_ctrl_time_ == system_.message_time()) left_ctrl_time_.reset();
    commit_left_ctrl();
    if (!key) return;

    const bool repeat = (flags & repeat_flag) != 0;
    if (key == Key::hangul || key == Key::hanja) {
        // The dedicated keys send no release, so Windows marks each later press as a repeat.
        if (down && (!repeat || key == physical)) keys_.tap(*key);
    } else if (key == Key::print_screen) {
        // Windows keeps the press to itself.
        if (!down) keys_.tap(*key);
    } else if (!down) {
        keys_.release(*key);
    } else if (!repeat && key == Key::left_ctrl) {
        left_ctrl_time_ = system_.message_time();
    } else if (!repeat) {
        press(*key, virtual_key);
    }
}

void Win32Keys::press(Key key, int virtual_key) {
    virtual_keys_[static_cast<std::size_t>(key)] = tracked_virtual_key(key, virtual_key);
    keys_.press(key);
}

void Win32Keys::commit_left_ctrl() {
    if (std::exchange(left_ctrl_time_, std::nullopt)) press(Key::left_ctrl, 0);
}

}  // namespace instep
