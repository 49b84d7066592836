#include "art.hpp"

#include <span>

namespace instep::arena {
namespace {

namespace png {
#include "pictures.inc"
}

Image load(std::span<const unsigned char> bytes) {
    return Image::from_png(std::as_bytes(bytes));
}

}  // namespace

Art::Art()
    : backdrop{load(png::backdrop)},
      logo{load(png::logo)},
      ship{load(png::ship)},
      dancer{load(png::dancer)},
      glow{load(png::glow)},
      comet{load(png::comet)},
      spark{load(png::spark)},
      monsters_{{{load(png::swayer), palette::mint},
                 {load(png::hopper), palette::violet},
                 {load(png::chaser), palette::coral},
                 {load(png::spitter), palette::lime},
                 {load(png::brute), palette::amber},
                 {load(png::boss), palette::rose}}},
      items_{{{load(png::repair), palette::coral},
              {load(png::rapid), palette::amber},
              {load(png::spread), palette::lime},
              {load(png::shield), palette::sky},
              {load(png::nova), palette::violet}}} {}

Color team_color(std::size_t index) {
    static constexpr std::array colors{rgb(0x5CD6FF), rgb(0xFFD452), rgb(0xFF8AD8), rgb(0x7DFFA0), rgb(0xFF9A5C),
                                       rgb(0xB9A0FF), rgb(0xF2F5FF), rgb(0xD8FF66), rgb(0x7AA2FF), rgb(0xFF8585)};
    return colors[index % colors.size()];
}

}  // namespace instep::arena
