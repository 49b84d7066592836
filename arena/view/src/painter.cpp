#include <instep/arena_view/painter.hpp>

#include <algorithm>
#include <type_traits>
#include <variant>

#include <instep/client/smoothing.hpp>

#include "figures.hpp"
#include "hud.hpp"
#include "particles.hpp"
#include "scenery.hpp"

namespace instep::arena {
namespace {

/// Further than anything flies in a tick at the lowest playable rate, so a longer step is a respawn.
constexpr float longest_step = 150;
/// How far a figure's glow and label reach beyond its position.
constexpr float figure_reach = 120;

template <class T>
Point between_ticks(const View<Arena>& view, const T& object, Id<T> id) {
    const T* before = view.previous.world.find(id);
    if (before == nullptr || (Point{object.position} - before->position).length() > longest_step)
        return object.position;
    return mix(before->position, object.position, view.blend);
}

/// Without a ship of one's own, the camera follows the first.
const Ship* ship_to_follow(const Arena& game, const Ship* own) {
    const std::span<const Ship> ships = game.world.all<Ship>();
    return own != nullptr || ships.empty() ? own : &ships.front();
}

}  // namespace

struct Painter::State {
    Art art;
    Particles particles;
    Smoothing smoothing;
    Point camera;
    /// From 1 when the player's ship has just been hit, down to 0.
    float shock = 0;

    void take_effects(const View<Arena>& view, float seconds) {
        constexpr float shock_seconds = 0.4F;
        using Kind = Arena::Effect::Kind;
        particles.advance(seconds);
        shock = std::max(0.F, shock - seconds / shock_seconds);
        for (const auto& effect : view.effects) {
            const Arena::Effect& value = effect.value;
            if (Rect{camera, screen}.grown(figure_reach).contains(value.position)) particles.add(value, art);
            if (value.seat == view.seat && (value.kind == Kind::ship_hurt || value.kind == Kind::ship_death)) shock = 1;
        }
    }

    void move_camera(const View<Arena>& view, const Ship* followed, float seconds) {
        constexpr float halvings_per_second = 10;
        const Arena& game = view.current;
        const Point room = Point{game.size()} - screen;
        Point target = room / 2;
        if (followed != nullptr && !game.scenes.is<Gallery>()) {
            const Point centered = between_ticks(view, *followed, game.world.id_of(*followed)) - screen / 2;
            target = {std::max(0.F, std::min(centered.x, room.x)), std::max(0.F, std::min(centered.y, room.y))};
        }
        const bool is_far = (target - camera).length() > screen.x / 2;
        camera = is_far ? target : mix(target, camera, std::exp2(-halvings_per_second * seconds));
    }

    void draw_objects(const Stage& stage, const View<Arena>& view, const Ship* own) {
        const Rect in_sight = Rect{camera, screen}.grown(figure_reach);
        const Arena::Objects& world = view.current.world;
        world.for_each([&]<class T>(const T& object) {
            if (!in_sight.contains(object.position)) return;
            const Id<T> id = world.id_of(object);
            Figure figure{between_ticks(view, object, id), id.value};
            // A correction can give the id of anything short-lived to another object, and those fly straight anyway.
            if constexpr (std::is_same_v<T, Ship>) {
                figure.at = smoothing.place(2 * id.value, figure.at);
                figure.is_own = &object == own;
            } else if constexpr (std::is_same_v<T, Monster>) {
                figure.at = smoothing.place(2 * id.value + 1, figure.at);
            }
            figure.at = figure.at - stage.camera;
            arena::draw(stage, object, figure);
        });
    }
};

Painter::Painter() : state_{std::make_unique<State>()} {}

Painter::~Painter() = default;

void Painter::draw(Canvas& canvas, const View<Arena>& view, const FrameTiming& timing) {
    State& state = *state_;
    const Arena& game = view.current;
    const Ship* own = view.seat ? game.ship(*view.seat) : nullptr;
    state.smoothing.next_frame(timing.delta, view.corrected);
    state.move_camera(view, ship_to_follow(game, own), timing.delta.count());
    state.take_effects(view, timing.delta.count());

    Stage stage{canvas, state.art, state.camera, timing.running.count()};
    stage.camera = stage.camera + Point{stage.sway(19), stage.sway(23)} * (5 * state.shock);
    draw_sky(stage);
    draw_floor(stage, game.size());
    state.draw_objects(stage, view, own);
    state.particles.draw(stage);
    if (state.shock > 0) canvas.rect({{}, screen}, palette::coral.faded(0.12F * state.shock));
    std::visit([&](const auto& scene) { draw_hud(stage, game, scene, own); }, game.scenes.current());
}

void Painter::draw_title(Canvas& canvas, const FrameTiming& timing) {
    constexpr double drift_per_second = 40;
    const double time = timing.running.count();
    const Stage stage{canvas, state_->art, {time * drift_per_second, 0}, time};
    draw_sky(stage);
    draw_logo(stage);

    // The cast, three on each side of the dialog.
    constexpr std::array places{Point{170, 330},  Point{290, 490}, Point{150, 630},
                                Point{1120, 320}, Point{990, 470}, Point{1120, 620}};
    for (std::size_t index = 0; index < places.size(); ++index) {
        const auto kind = static_cast<MonsterKind>(index);
        const Look& look = stage.art.of(kind);
        const Point at = places[index] + Point{0, 10 * stage.sway(0.35, 0.37 * static_cast<double>(index))};
        stage.glow(at, 240, look.color.faded(0.3F));
        canvas.sprite(look.image, at, {.width = kind == MonsterKind::boss ? 150.F : 104.F});
    }
}

Arena::Input Painter::input(FrameKeys keys) const {
    keys.pointer = keys.pointer + state_->camera;
    return keys;
}

}  // namespace instep::arena
