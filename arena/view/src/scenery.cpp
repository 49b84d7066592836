#include "scenery.hpp"

#include <instep/sim/rng.hpp>

namespace instep::arena {
namespace {

float wrapped(float value, float period) {
    return value - period * std::floor(value / period);
}

}  // namespace

void draw_sky(const Stage& stage) {
    constexpr int star_count = 110;
    constexpr int bright_every = 9;
    stage.canvas.clear(palette::ink);
    stage.canvas.sprite(stage.art.backdrop, screen / 2, {.width = screen.x});

    Rng rng{1};  // The same sky on every frame.
    for (int star = 0; star < star_count; ++star) {
        const Point home = rng.between(Vec2{}, screen_size);
        const float nearness = rng.between(0.05_fx, 0.35_fx).to_float();
        const Point drifted = home - stage.camera * nearness;
        const Point at{wrapped(drifted.x, screen.x), wrapped(drifted.y, screen.y)};
        const Color color = rgb(0xC8D8FF).faded(0.25F + nearness + 0.2F * stage.sway(nearness, home.x));
        const float width = star % bright_every == 0 ? 12 : 5;
        stage.canvas.sprite(stage.art.spark, at, {.width = width, .tint = color, .glow = true});
    }
}

void draw_logo(const Stage& stage) {
    stage.canvas.sprite(stage.art.logo, {screen.x / 2, 130 + 4 * stage.sway(0.3)}, {.width = 600});
}

void draw_floor(const Stage& stage, Point world_size) {
    constexpr int cell = 64;
    constexpr Color line = rgb(0x7F8CFF).faded(0.07F);
    const Point first{wrapped(-stage.camera.x, cell), wrapped(-stage.camera.y, cell)};
    for (int x = 0; x <= screen_size.x.floor(); x += cell) {
        stage.canvas.rect({Point{first.x, 0} + Point{x, 0}, {1, screen.y}}, line);
    }
    for (int y = 0; y <= screen_size.y.floor(); y += cell) {
        stage.canvas.rect({Point{0, first.y} + Point{0, y}, {screen.x, 1}}, line);
    }

    const Rect world{Point{} - stage.camera, world_size};
    for (const float depth : {2.F, 5.F, 10.F}) {
        const Color wall = palette::sky.faded(0.5F / depth);
        stage.canvas.rect({world.corner, {world.size.x, depth}}, wall);
        stage.canvas.rect({world.corner, {depth, world.size.y}}, wall);
        stage.canvas.rect({{world.corner.x, world.end().y - depth}, {world.size.x, depth}}, wall);
        stage.canvas.rect({{world.end().x - depth, world.corner.y}, {depth, world.size.y}}, wall);
    }
}

}  // namespace instep::arena
