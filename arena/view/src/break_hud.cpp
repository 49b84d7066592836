#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "hud.hpp"
#include "scenery.hpp"

namespace instep::arena {
namespace {

constexpr TextStyle centered(float size, Color color, bool bold = false) {
    return {.size = size, .color = color, .align = Align::center, .bold = bold};
}

struct Hint {
    std::string_view keys;
    std::string_view action;
};

/// A centred row of key caps, each with what it does.
void draw_hints(const Stage& stage, float y, std::span<const Hint> hints) {
    constexpr TextStyle cap{.size = 13, .color = palette::text, .bold = true};
    constexpr TextStyle label{.size = 14, .color = palette::dim};
    constexpr float padding = 8;
    constexpr float gap = 26;
    const auto cap_width = [&](const Hint& hint) { return stage.canvas.text_width(hint.keys, cap) + 2 * padding; };
    const auto width = [&](const Hint& hint) {
        return cap_width(hint) + padding + stage.canvas.text_width(hint.action, label);
    };

    float x = (screen.x + gap) / 2;
    for (const Hint& hint : hints) x -= (width(hint) + gap) / 2;
    for (const Hint& hint : hints) {
        stage.canvas.rect({{x, y - 12}, {cap_width(hint), 24}}, palette::dim.faded(0.25F), {.corner_radius = 6});
        stage.canvas.text({x + padding, y}, hint.keys, cap);
        stage.canvas.text({x + cap_width(hint) + padding, y}, hint.action, label);
        x += width(hint) + gap;
    }
}

/// Everyone who has joined, in centred rows that shrink to hold all 64.
void draw_roster(const Stage& stage, std::span<const Ship> ships, const Ship* own, float top) {
    const bool is_crowd = ships.size() > 12;
    const std::size_t columns = is_crowd ? 11 : 6;
    const Point cell = is_crowd ? Point{112, 30} : Point{180, 54};
    const float icon = cell.y * 0.6F;
    for (std::size_t index = 0; index < ships.size(); ++index) {
        const Ship& ship = ships[index];
        const std::size_t row = index / columns;
        const auto in_row = static_cast<float>(std::min(columns, ships.size() - row * columns));
        const float column = static_cast<float>(index % columns) - in_row / 2;
        const Rect card =
            Rect{{screen.x / 2 + column * cell.x, top + static_cast<float>(row) * cell.y}, cell}.grown(-cell.y / 12);
        const Color color = team_color(ship.seat);
        stage.panel(card);
        if (&ship == own) stage.canvas.rect(card, color, {.corner_radius = 12, .outline = 1.5F});
        stage.badge({card.corner.x + icon * 0.85F, card.center().y}, ship.seat, icon);
        stage.canvas.text({card.corner.x + icon * 1.6F, card.center().y}, display_name(ship.name, ship.seat),
                          {.size = is_crowd ? 12.F : 16.F, .color = color, .max_width = card.size.x - icon * 1.8F});
    }
}

constexpr float table_width = 620;
constexpr float table_left = (screen.x - table_width) / 2;

void draw_numbers(const Stage& stage, float y, const std::array<std::string, 3>& cells, TextStyle style) {
    style.align = Align::right;
    float x = table_left + 390;
    for (const std::string& cell : cells) {
        stage.canvas.text({x, y}, cell, style);
        x += 100;
    }
}

void draw_standing(const Stage& stage, float y, std::size_t place, const Arena::Standing& standing, bool is_own) {
    const Color color = team_color(standing.seat);
    if (is_own)
        stage.canvas.rect(Rect::around({screen.x / 2, y}, {table_width - 20, 36}), color.faded(0.16F),
                          {.corner_radius = 8});
    stage.canvas.text({table_left + 36, y}, std::to_string(place),
                      centered(17, place == 1 ? palette::amber : palette::dim, true));
    stage.badge({table_left + 76, y}, standing.seat, 28);
    stage.canvas.text({table_left + 102, y}, display_name(standing.name, standing.seat),
                      {.size = 17, .color = color, .bold = is_own, .max_width = 225});
    draw_numbers(stage, y,
                 {std::to_string(standing.kills), std::to_string(standing.deaths), std::to_string(standing.score)},
                 {.size = 17, .color = palette::text, .bold = is_own});
}

}  // namespace

void draw_hud(const Stage& stage, const Arena& game, const Start& start, const Ship* own) {
    const std::span<const Ship> ships = game.world.all<Ship>();
    draw_logo(stage);
    const std::string heading = "Round " + std::to_string(game.round + 1) + " starts in " + countdown(start.time_left);
    stage.canvas.text({screen.x / 2, 246}, ships.empty() ? "Waiting for players" : heading,
                      centered(24, palette::text, true));
    draw_roster(stage, ships, own, ships.size() > 12 ? 510 : 590);

    static constexpr std::array hints{
        Hint{"WASD", "move"},   Hint{"Mouse", "aim and fire"}, Hint{"Arrows", "aim and fire"}, Hint{"Shift", "dash"},
        Hint{"Enter", "start"}, Hint{"G", "gallery"},          Hint{"F3", "overlay"}};
    if (own != nullptr) draw_hints(stage, screen.y - 44, hints);
}

void draw_hud(const Stage& stage, const Arena& game, const Scoreboard& scoreboard, const Ship* own) {
    constexpr std::size_t max_rows = 10;
    constexpr float row_height = 40;
    const std::vector<Arena::Standing> standings = game.standings();
    const std::size_t rows = std::min(standings.size(), max_rows);
    const float table_height = 62 + row_height * static_cast<float>(rows);
    const float top = (screen.y - table_height) / 2 + 40;

    const Color mood = scoreboard.is_victory ? palette::mint : palette::coral;
    stage.canvas.rect({{}, screen}, palette::ink.faded(0.45F));
    stage.glow({screen.x / 2, top - 100}, 420, mood.faded(0.35F));
    stage.canvas.text({screen.x / 2, top - 100}, scoreboard.is_victory ? "VICTORY" : "OVERRUN",
                      centered(60, mood, true));
    stage.canvas.text({screen.x / 2, top - 40},
                      "Round " + std::to_string(game.round) + ", wave " + std::to_string(scoreboard.wave),
                      centered(19, palette::dim));

    stage.panel({{table_left, top}, {table_width, table_height}}, 0.85F);
    draw_numbers(stage, top + 28, {"KILLS", "WRECKS", "SCORE"}, {.size = 12, .color = palette::dim, .bold = true});
    const auto is_own = [&](const Arena::Standing& standing) { return own != nullptr && standing.seat == own->seat; };
    const auto own_index = static_cast<std::size_t>(std::ranges::find_if(standings, is_own) - standings.begin());
    for (std::size_t row = 0; row < rows; ++row) {
        // A player who is further down takes the last row.
        const std::size_t index = row + 1 == rows && own != nullptr ? std::max(row, own_index) : row;
        draw_standing(stage, top + 66 + row_height * static_cast<float>(row), index + 1, standings[index],
                      is_own(standings[index]));
    }

    const bool is_last = game.round == game.settings.rounds;
    stage.canvas.text({screen.x / 2, top + table_height + 30},
                      (is_last ? "The match ends in " : "Next round in ") + countdown(scoreboard.time_left),
                      centered(17, palette::text));
    static constexpr std::array hints{Hint{"Enter", "go on"}, Hint{"G", "gallery"}};
    if (own != nullptr) draw_hints(stage, screen.y - 36, hints);
}

void draw_hud(const Stage& stage, const Arena& /*game*/, const Gallery& /*gallery*/, const Ship* own) {
    stage.canvas.text({screen.x / 2, 36}, "THIRTY EASINGS", centered(26, palette::text, true));
    static constexpr std::array hints{Hint{"G", "back"}};
    if (own != nullptr) draw_hints(stage, screen.y - 26, hints);
}

}  // namespace instep::arena
