#include "scan_codes.hpp"

#include <algorithm>
#include <array>

namespace instep {
namespace {

struct ScanCode {
    unsigned code;
    Key key;
};

using enum Key;

// Pause and Num Lock share 0x45. CJK input methods mark the right Shift as extended.
// clang-format off
constexpr auto scan_codes = std::to_array<ScanCode>({
    {0x01, escape}, {0x02, digit1}, {0x03, digit2}, {0x04, digit3}, {0x05, digit4}, {0x06, digit5}, {0x07, digit6},
    {0x08, digit7}, {0x09, digit8}, {0x0A, digit9}, {0x0B, digit0}, {0x0C, minus}, {0x0D, equals}, {0x0E, backspace},
    {0x0F, tab}, {0x10, q}, {0x11, w}, {0x12, e}, {0x13, r}, {0x14, t}, {0x15, y}, {0x16, u}, {0x17, i}, {0x18, o},
    {0x19, p}, {0x1A, left_bracket}, {0x1B, right_bracket}, {0x1C, enter},
    {0x1D, left_ctrl}, {0x1E, a}, {0x1F, s}, {0x20, d}, {0x21, f}, {0x22, g}, {0x23, h}, {0x24, j}, {0x25, k},
    {0x26, l}, {0x27, semicolon}, {0x28, apostrophe}, {0x29, grave},
    {0x2A, left_shift}, {0x2B, backslash}, {0x2C, z}, {0x2D, x}, {0x2E, c}, {0x2F, v}, {0x30, b}, {0x31, n}, {0x32, m},
    {0x33, comma}, {0x34, period}, {0x35, slash}, {0x36, right_shift},
    {0x37, numpad_multiply}, {0x38, left_alt}, {0x39, space}, {0x3A, caps_lock},
    {0x3B, f1}, {0x3C, f2}, {0x3D, f3}, {0x3E, f4}, {0x3F, f5}, {0x40, f6}, {0x41, f7}, {0x42, f8}, {0x43, f9},
    {0x44, f10}, {0x45, Key::pause}, {0x46, scroll_lock},
    {0x47, numpad7}, {0x48, numpad8}, {0x49, numpad9}, {0x4A, numpad_subtract}, {0x4B, numpad4}, {0x4C, numpad5},
    {0x4D, numpad6}, {0x4E, numpad_add}, {0x4F, numpad1}, {0x50, numpad2}, {0x51, numpad3}, {0x52, numpad0},
    {0x53, numpad_decimal}, {0x54, print_screen}, {0x56, iso_backslash}, {0x57, f11}, {0x58, f12},
    {0x64, f13}, {0x65, f14}, {0x66, f15}, {0x67, f16}, {0x68, f17}, {0x69, f18}, {0x6A, f19}, {0x6B, f20},
    {0x6C, f21}, {0x6D, f22}, {0x6E, f23}, {0x76, f24},
    {0x71, hanja}, {0x72, hangul}, {0xF1, hanja}, {0xF2, hangul},
    {0x11C, numpad_enter}, {0x11D, right_ctrl}, {0x135, numpad_divide}, {0x136, right_shift}, {0x137, print_screen},
    {0x138, right_alt}, {0x145, num_lock}, {0x146, Key::pause}, {0x147, home}, {0x148, up}, {0x149, page_up},
    {0x14B, left}, {0x14D, right}, {0x14F, end}, {0x150, down}, {0x151, page_down}, {0x152, insert}, {0x153, del},
    {0x15B, left_meta}, {0x15C, right_meta}, {0x15D, menu}, {0x1F1, hanja}, {0x1F2, hangul},
});
// clang-format on

}  // namespace

std::optional<Key> key_at_scan_code(unsigned scan_code) {
    const auto found = std::ranges::find(scan_codes, scan_code, &ScanCode::code);
    if (found == scan_codes.end()) return std::nullopt;
    return found->key;
}

}  // namespace instep
