#include "figures.hpp"

#include <algorithm>

namespace instep::arena {
namespace {

/// A picture has limbs and a halo around the body that collides.
float sprite_width(Vec2 scale) {
    return 1.8F * scale.x.to_float();
}

/// Spreads consecutive ids evenly around a cycle.
double phase(const Figure& figure) {
    return static_cast<double>(figure.id % 1024) * std::numbers::phi;
}

/// Full until a timer's last seconds, and then blinking.
float warning_opacity(const Stage& stage, Fixed time_left, Fixed warning) {
    return time_left > warning ? 1 : 0.65F + 0.35F * stage.sway(5);
}

/// The curve itself, as a small graph.
void draw_curve(const Stage& stage, Easing easing, const Rect& box, Color color) {
    constexpr int segments = 24;
    const auto point = [&](int segment) {
        const Fixed t = Fixed::ratio(segment, segments);
        return box.corner + Point{box.size.x * t.to_float(), box.size.y * (1 - ease(easing, t).to_float())};
    };
    for (int segment = 0; segment < segments; ++segment) {
        stage.canvas.line(point(segment), point(segment + 1), color, 1.5F);
    }
}

void draw_wreck(const Stage& stage, const Ship& ship, Point at) {
    const Color color = team_color(ship.seat);
    stage.canvas.circle(at, 20, color.faded(0.4F + 0.2F * stage.sway(2)), {.outline = 2});
    if (ship.respawn > 0_fx) {
        stage.canvas.text(at, countdown(ship.respawn),
                          {.size = 18, .color = color, .align = Align::center, .bold = true});
    }
}

void draw_exhaust(const Stage& stage, const Ship& ship, const Figure& figure) {
    const Point velocity = ship.velocity;
    if (velocity == Point{}) return;
    const float length = ship.dash > 0_fx ? 130 : 64;
    const Point tail = figure.at - velocity * (0.45F * length / velocity.length());
    const Color flame = team_color(ship.seat).faded(0.55F + 0.15F * stage.sway(17, phase(figure)));
    stage.canvas.sprite(stage.art.comet, tail,
                        {.width = length, .angle = velocity.angle(), .tint = flame, .glow = true});
}

}  // namespace

void draw(const Stage& stage, const Pad& pad, const Figure& figure) {
    const Rect rect = Rect::around(figure.at, pad.scale);
    const float pulse = 0.5F + 0.5F * stage.sway(0.6);
    stage.glow(figure.at, 2 * rect.size.x, palette::mint.faded(0.2F + 0.15F * pulse));
    stage.canvas.rect(rect, palette::mint.faded(0.08F), {.corner_radius = 16});
    stage.canvas.rect(rect, palette::mint.faded(0.6F), {.corner_radius = 16, .outline = 2});
    const Color cross = palette::mint.faded(0.35F + 0.2F * pulse);
    for (const Point arm : {Point{40, 12}, Point{12, 40}}) {
        stage.canvas.rect(Rect::around(figure.at, arm), cross, {.corner_radius = 4});
    }
}

void draw(const Stage& stage, const Item& item, const Figure& figure) {
    const Look& look = stage.art.of(item.kind);
    const Point at = figure.at + Point{0, 3 * stage.sway(0.9, phase(figure))};
    const float opacity = warning_opacity(stage, item.time_left, 3_fx);
    stage.glow(at, 90, look.color.faded(0.5F * opacity));
    stage.canvas.sprite(look.image, at, {.width = 2 * item.scale.x.to_float(), .tint = white.faded(opacity)});
}

void draw(const Stage& stage, const Dancer& dancer, const Figure& figure) {
    constexpr std::size_t curves_in_family = 3;
    const Color color = team_color(static_cast<std::size_t>(dancer.easing) / curves_in_family);
    const Point start = Point{dancer.track_start} - stage.camera;
    const Point end = start + Point{Dancer::track_length, 0};
    stage.canvas.line(start, end, color.faded(0.3F), 2);
    for (const Point stop : {start, end}) stage.canvas.circle(stop, 3.5F, color);
    stage.canvas.text(start + Point{-4, -26}, easing_name(dancer.easing), {.size = 14, .color = palette::text});
    draw_curve(stage, dancer.easing, {start + Point{-76, -26}, {44, 30}}, color);
    stage.canvas.sprite(stage.art.dancer, figure.at, {.width = 1.6F * dancer.scale.x.to_float(), .tint = color});
}

void draw(const Stage& stage, const Monster& monster, const Figure& figure) {
    const Look& look = stage.art.of(monster.kind);
    const float width = sprite_width(monster.scale);
    if (!monster.has_arrived()) {
        const float to_go = std::min(1.F, monster.warp.to_float() / Monster::warp_time.to_float());
        stage.canvas.circle(figure.at, width * (0.4F + 0.6F * to_go), look.color.faded(1 - to_go), {.outline = 2});
        stage.canvas.sprite(look.image, figure.at,
                            {.width = width, .tint = white.faded(0.7F - 0.6F * to_go), .glow = true});
        return;
    }

    const bool is_large = monster.kind == MonsterKind::brute || monster.kind == MonsterKind::boss;
    const float wobble = is_large ? 0.05F * stage.sway(0.8, phase(figure)) : 0.16F * stage.sway(1.7, phase(figure));
    if (is_large) stage.glow(figure.at, 2 * width, look.color.faded(0.4F));
    stage.canvas.sprite(look.image, figure.at, {.width = width, .angle = wobble});
    if (monster.health < monster.max_health()) {
        const float share = static_cast<float>(monster.health) / static_cast<float>(monster.max_health());
        stage.bar(Rect::around(figure.at - Point{0, 0.55F * width}, {0.6F * width, 4}), share, look.color);
    }
}

void draw(const Stage& stage, const Orb& orb, const Figure& figure) {
    const float radius = orb.scale.x.to_float() / 2;
    stage.glow(figure.at, 9 * radius, palette::rose);
    stage.canvas.circle(figure.at, radius + 1, palette::rose);
    stage.canvas.circle(figure.at, radius - 1.5F, white);
}

void draw(const Stage& stage, const Ship& ship, const Figure& figure) {
    const Color color = team_color(ship.seat).faded(ship.is_connected ? 1 : 0.4F);
    const TextStyle label{.size = 13, .color = color, .align = Align::center, .bold = figure.is_own, .max_width = 120};
    stage.canvas.text(figure.at + Point{0, 41}, display_name(ship.name, ship.seat), label);
    if (!ship.is_alive()) {
        draw_wreck(stage, ship, figure.at);
        return;
    }

    const Point aim = ship.aim;
    stage.glow(figure.at, 110, color.faded(figure.is_own ? 0.55F : 0.3F));
    if (ship.is_on_pad) stage.glow(figure.at, 110, palette::mint.faded(0.4F + 0.2F * stage.sway(3)));
    draw_exhaust(stage, ship, figure);
    if (figure.is_own) {
        for (const float distance : {44.F, 58.F, 72.F}) {
            stage.canvas.circle(figure.at + aim * distance, 2, color.faded(1.2F - distance / 80));
        }
    }
    stage.canvas.sprite(stage.art.ship, figure.at,
                        {.width = 1.12F * sprite_width(ship.scale), .angle = aim.angle(), .tint = color});

    if (ship.shield > 0_fx) {
        const Color bubble = palette::sky.faded(warning_opacity(stage, ship.shield, 1_fx));
        stage.canvas.circle(figure.at, 31, bubble.faded(0.14F));
        stage.canvas.circle(figure.at, 31, bubble.faded(0.8F), {.outline = 2});
    }
    if (ship.health < Ship::max_health) {
        stage.bar(Rect::around(figure.at - Point{0, 37}, {34, 4}), (ship.health / Ship::max_health).to_float(), color);
    }
}

void draw(const Stage& stage, const Missile& missile, const Figure& figure) {
    constexpr float length = 44;
    const float angle = Point{missile.velocity}.angle();
    const Color color = team_color(missile.seat);
    // The comet's head is a third of its length ahead of its middle.
    const Point middle = figure.at - Point::toward(angle) * (length / 3);
    stage.canvas.sprite(stage.art.comet, middle, {.width = length, .angle = angle, .tint = color, .glow = true});
    stage.glow(figure.at, 28, color);
}

}  // namespace instep::arena
