#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/byte_io.hpp>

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

namespace detail {

[[noreturn]] void fail_on_unbound_key(Key key);

/// One bit for each bound key. The archives store the keys' names beside it.
template <Key... Bound>
struct KeyBits {
    static_assert(sizeof...(Bound) > 0, "Instep: bind at least one key, as in `Keys<Key::space>`.");

    std::array<std::uint8_t, (sizeof...(Bound) + 7) / 8> bits{};

    [[nodiscard]] static auto flag_names() {
        return std::array<std::string_view, sizeof...(Bound)>{key_name(Bound)...};
    }

    [[nodiscard]] constexpr bool test(std::size_t index) const { return (bits[index / 8] & mask(index)) != 0; }

    constexpr void set(std::size_t index, bool on) {
        std::uint8_t& byte = bits[index / 8];
        byte = static_cast<std::uint8_t>(on ? byte | mask(index) : byte & ~mask(index));
    }

    void validate() const {
        constexpr unsigned used_in_last_byte = (sizeof...(Bound) - 1) % 8 + 1;
        if (bits.back() >> used_in_last_byte != 0) fail_to_decode("a key is set that the game does not bind");
    }

    bool operator==(const KeyBits&) const = default;

private:
    static constexpr unsigned mask(std::size_t index) { return 1U << (index % 8); }
};

template <class Self, Key... Bound>
class KeySnapshot {
public:
    static constexpr std::array<Key, sizeof...(Bound)> bound{Bound...};

    /// The key's place in `bound`. This and every function that takes a key throws `Error` for an unbound one.
    [[nodiscard]] static constexpr std::size_t index_of(Key key) {
        std::size_t index = 0;
        if (!((Bound == key || (++index, false)) || ...)) fail_on_unbound_key(key);
        return index;
    }

    [[nodiscard]] constexpr bool is_held(Key key) const { return held_.test(index_of(key)); }
    [[nodiscard]] constexpr bool was_pressed(Key key) const { return pressed_.test(index_of(key)); }
    /// Held, or tapped too briefly to be held still.
    [[nodiscard]] constexpr bool is_active(Key key) const { return is_held(key) || was_pressed(key); }

    /// The state of the key at `index` in `bound`, given the snapshot of the tick before.
    [[nodiscard]] constexpr KeyState state_at(std::size_t index, const KeySnapshot& previous) const {
        const bool was_active = previous.held_.test(index) || previous.pressed_.test(index);
        return key_state(held_.test(index), pressed_.test(index), was_active);
    }

    /// Advances each bound key's count of ticks: `tap` restarts it, `hold` adds one, `away` keeps it and `none` clears
    /// it. Keys change at random, so this does not branch on them.
    constexpr void count_held(const KeySnapshot& previous, std::array<std::uint32_t, sizeof...(Bound)>& counts) const {
        for (std::size_t index = 0; index < counts.size(); ++index) {
            const std::size_t byte = index / 8;
            const unsigned active = held_.bits[byte] | pressed_.bits[byte];
            const unsigned was_active = previous.held_.bits[byte] | previous.pressed_.bits[byte];
            const unsigned goes_on = (active | was_active) & ~unsigned{pressed_.bits[byte]};
            const std::uint32_t kept = counts[index] * (goes_on >> index % 8 & 1U);
            counts[index] = kept + (active >> index % 8 & unsigned{kept != UINT32_MAX});
        }
    }

    constexpr void set(Key key, bool held, bool pressed) {
        held_.set(index_of(key), held);
        pressed_.set(index_of(key), pressed);
    }

    /// The likeliest next input: the same keys stay down, and nothing is pressed again.
    [[nodiscard]] constexpr Self guess() const {
        Self next = static_cast<const Self&>(*this);
        static_cast<KeySnapshot&>(next).pressed_ = {};
        return next;
    }

    /// Folds a later snapshot into this one. Declines when both press one key, which would lose a press.
    [[nodiscard]] constexpr bool merge(const Self& newer) {
        Self merged = newer;
        auto& presses = static_cast<KeySnapshot&>(merged).pressed_.bits;
        for (std::size_t byte = 0; byte < presses.size(); ++byte) {
            if ((presses[byte] & pressed_.bits[byte]) != 0) return false;
            presses[byte] |= pressed_.bits[byte];
        }
        static_cast<Self&>(*this) = merged;
        return true;
    }

    bool operator==(const KeySnapshot&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("held", held_), cereal::make_nvp("pressed", pressed_));
    }

private:
    KeyBits<Bound...> held_;
    KeyBits<Bound...> pressed_;
};

}  // namespace detail

/// One tick's input for a game that binds these keys: which are down now, and which went down since the last tick.
/// It takes two bytes for every eight keys.
template <Key... Bound>
struct Keys : detail::KeySnapshot<Keys<Bound...>, Bound...> {
    bool operator==(const Keys&) const = default;
};

/// `Keys`, and where the mouse points, in the game's own pixels.
template <Key... Bound>
struct KeysAndPointer : detail::KeySnapshot<KeysAndPointer<Bound...>, Bound...> {
    std::int16_t pointer_x = 0;
    std::int16_t pointer_y = 0;

    bool operator==(const KeysAndPointer&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        detail::KeySnapshot<KeysAndPointer, Bound...>::serialize(archive);
        archive(CEREAL_NVP(pointer_x), CEREAL_NVP(pointer_y));
    }
};

template <class Input>
concept KeyInput = requires(const Input& input) {
    { input.is_held(Input::bound[0]) } -> std::same_as<bool>;
};

}  // namespace instep
