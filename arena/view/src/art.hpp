#pragma once

#include <array>
#include <cstddef>

#include <instep/arena/objects.hpp>
#include <instep/window/canvas.hpp>

namespace instep::arena {

/// How one kind of thing looks, and the colour of the light and debris that it gives off.
struct Look {
    Image image;
    Color color;
};

/// The pictures that are built into the program.
class Art {
public:
    Art();

    Image backdrop;
    Image logo;
    // These are grey or white, to be tinted.
    Image ship;
    Image dancer;
    Image glow;
    Image comet;
    Image spark;

    [[nodiscard]] const Look& of(MonsterKind kind) const { return monsters_.at(static_cast<std::size_t>(kind)); }
    [[nodiscard]] const Look& of(ItemKind kind) const { return items_.at(static_cast<std::size_t>(kind)); }

private:
    std::array<Look, static_cast<std::size_t>(MonsterKind::count)> monsters_;
    std::array<Look, static_cast<std::size_t>(ItemKind::count)> items_;
};

namespace palette {
inline constexpr Color ink = rgb(0x0B0A1F);
inline constexpr Color text = rgb(0xEEF1FF);
inline constexpr Color dim = rgb(0x97A0CC);
inline constexpr Color mint = rgb(0x35E0B8);
inline constexpr Color violet = rgb(0xAB63FF);
inline constexpr Color coral = rgb(0xFF4F64);
inline constexpr Color amber = rgb(0xFFAB2E);
inline constexpr Color sky = rgb(0x45B8FF);
inline constexpr Color rose = rgb(0xFF4FC4);
inline constexpr Color lime = rgb(0xA2E336);
}  // namespace palette

/// Neighbouring indices differ most. A ship's is its seat.
[[nodiscard]] Color team_color(std::size_t index);

}  // namespace instep::arena
