#include <algorithm>
#include <array>
#include <utility>

#include "hud.hpp"

namespace instep::arena {
namespace {

constexpr float margin = 20;

/// Panels give way to a ship that flies under them.
constexpr float hud_opacity = 0.55F;

void draw_progress(const Stage& stage, const Arena& game, const Wave& wave) {
    const Rect box{{screen.x / 2 - 170, margin}, {340, 56}};
    stage.panel(box, hud_opacity);
    const float row = box.corner.y + 22;
    stage.canvas.text({box.center().x, row}, "WAVE " + std::to_string(wave.number),
                      {.size = 20, .color = palette::text, .align = Align::center, .bold = true});

    const TextStyle figure{.size = 15, .color = palette::text, .bold = true};
    const std::size_t monsters = wave.to_come + game.world.all<Monster>().size();
    if (!game.settings.is_swarm()) {
        stage.canvas.sprite(stage.art.of(ItemKind::repair).image, {box.corner.x + 28, row}, {.width = 32});
        stage.canvas.text({box.corner.x + 46, row}, std::to_string(game.lives), figure);
    }
    stage.canvas.sprite(stage.art.of(MonsterKind::chaser).image, {box.end().x - 28, row}, {.width = 28});
    stage.canvas.text({box.end().x - 46 - stage.canvas.text_width(std::to_string(monsters), figure), row},
                      std::to_string(monsters), figure);

    const float step = (box.size.x - 28) / Wave::per_round;
    for (std::uint32_t index = 0; index < Wave::per_round; ++index) {
        const Rect pip{box.corner + Point{16 + step * static_cast<float>(index), 42}, {step - 4, 4}};
        stage.bar(pip, index < wave.number ? 1 : 0, index + 1 == wave.number ? palette::text : palette::sky);
    }
}

void draw_announcement(const Stage& stage, const Wave& wave) {
    constexpr float seconds = 2;
    const float elapsed = wave.elapsed.to_float();
    if (elapsed >= seconds) return;
    const Color color = palette::text.faded(std::min(4 * elapsed, 2 * (seconds - elapsed)));
    const Point at{screen.x / 2, 220 - 12 * elapsed};
    stage.glow(at, 420, palette::violet.faded(static_cast<float>(color.alpha) / 400));
    stage.canvas.text(at, "WAVE " + std::to_string(wave.number),
                      {.size = 64, .color = color, .align = Align::center, .bold = true});
}

void draw_leaders(const Stage& stage, const Arena& game, const Ship* own) {
    constexpr std::size_t max_rows = 5;
    constexpr float row_height = 26;
    const std::vector<Arena::Standing> standings = game.standings();
    const std::size_t rows = std::min(standings.size(), max_rows);
    if (rows == 0) return;
    const Rect box{{screen.x - margin - 220, margin}, {220, 14 + row_height * static_cast<float>(rows)}};
    stage.panel(box, hud_opacity);
    for (std::size_t row = 0; row < rows; ++row) {
        const Arena::Standing& standing = standings[row];
        const bool is_own = own != nullptr && own->seat == standing.seat;
        const float y = box.corner.y + 20 + row_height * static_cast<float>(row);
        stage.badge({box.corner.x + 22, y}, standing.seat, 20);
        stage.canvas.text({box.corner.x + 40, y}, display_name(standing.name, standing.seat),
                          {.size = 14, .color = team_color(standing.seat), .bold = is_own, .max_width = 105});
        stage.canvas.text({box.end().x - 14, y}, std::to_string(standing.score),
                          {.size = 14, .color = palette::text, .align = Align::right, .bold = is_own});
    }
}

void draw_own_status(const Stage& stage, const Ship& ship) {
    const Rect box{{margin, screen.y - margin - 72}, {280, 72}};
    const Color color = team_color(ship.seat);
    const float health = (ship.health / Ship::max_health).to_float();
    stage.panel(box, hud_opacity);
    stage.badge(box.corner + Point{36, 36}, ship.seat, 46);
    stage.canvas.text(box.corner + Point{70, 20}, display_name(ship.name, ship.seat),
                      {.size = 15, .color = color, .bold = true, .max_width = 120});
    stage.canvas.text(box.corner + Point{264, 20}, std::to_string(ship.score),
                      {.size = 17, .color = palette::text, .align = Align::right, .bold = true});
    stage.bar({box.corner + Point{70, 36}, {194, 11}}, health, health < 0.35F ? palette::coral : palette::mint);
    const float dash = 1 - (ship.dash_recharge / Ship::dash_recharge_time).to_float();
    stage.bar({box.corner + Point{70, 53}, {194, 5}}, dash, dash < 1 ? palette::dim : palette::sky);

    const std::array powers{std::pair{ItemKind::rapid, ship.rapid}, std::pair{ItemKind::spread, ship.spread}};
    Point at{box.end().x + 32, box.center().y - 8};
    for (const auto& [kind, time_left] : powers) {
        if (time_left <= 0_fx) continue;
        stage.canvas.sprite(stage.art.of(kind).image, at, {.width = 48});
        stage.canvas.text(at + Point{0, 30}, countdown(time_left),
                          {.size = 13, .color = palette::text, .align = Align::center});
        at.x += 46;
    }
}

/// For a world that is larger than the screen.
void draw_map(const Stage& stage, const Arena& game) {
    constexpr float width = 160;
    const float shrink = width / game.size().x.to_float();
    const Point size = Point{game.size()} * shrink;
    const Point corner = screen - size - Point{margin, margin};
    stage.panel(Rect{corner, size}.grown(5), hud_opacity);
    stage.canvas.rect({corner + stage.camera * shrink, screen * shrink}, palette::dim, {.outline = 1});
    for (const Ship& ship : game.world.all<Ship>()) {
        stage.canvas.circle(corner + Point{ship.position} * shrink, 2.5F, team_color(ship.seat));
    }
}

}  // namespace

void draw_hud(const Stage& stage, const Arena& game, const Wave& wave, const Ship* own) {
    draw_announcement(stage, wave);
    draw_progress(stage, game, wave);
    draw_leaders(stage, game, own);
    if (own != nullptr) draw_own_status(stage, *own);
    if (game.size() != screen_size) draw_map(stage, game);
}

}  // namespace instep::arena
