#include <instep/app/client_main.hpp>

#include "tumble.hpp"

namespace {

using instep::Point;

constexpr float pixels_per_metre = 48;
constexpr std::array colors{instep::rgb(0xE8833A), instep::rgb(0x4FA3E0), instep::rgb(0x6CC070), instep::rgb(0xC778DD)};

Point on_screen(glm::vec3 place) {
    return Point{480, 540} + Point{place.x, -place.y} * pixels_per_metre;
}

void draw_crate(instep::Canvas& canvas, const Crate& crate, const Pose& before, const Pose& now, float blend) {
    const glm::vec3 position = glm::mix(before.position, now.position, blend);
    const glm::quat rotation = glm::slerp(before.rotation, now.rotation, blend);
    const auto corner = [&](float x, float y) {
        return on_screen(position + rotation * (crate.half_size * glm::vec3{x, y, 0}));
    };
    const std::array corners{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
    canvas.polygon(corners, colors.at(crate.owner));
    canvas.polygon(corners, instep::black.faded(0.35F), {.outline = 3});
}

struct Painter {
    static void draw(instep::Canvas& canvas, const instep::View<Tumble>& view, const instep::FrameTiming& /*timing*/) {
        canvas.clear(instep::rgb(0x161B22));
        canvas.rect(
            {on_screen({-Physics::platform_reach, 0, 0}), Point{2 * Physics::platform_reach, 1} * pixels_per_metre},
            instep::rgb(0x56606C));

        std::array<int, Tumble::max_players> scores{};
        for (const auto [entity, crate, pose] : view.current.things.view<Crate, Pose>().each()) {
            const Pose* before = view.previous.things.try_get<Pose>(entity);
            draw_crate(canvas, crate, before != nullptr ? *before : pose, pose, view.blend);
            if (pose.position.y > 0 && glm::length(pose.velocity) < 0.5F) ++scores.at(crate.owner);
        }
        for (const auto [entity, crane] : view.current.things.view<Crane>().each()) {
            const Point hook = on_screen({crane.x, Tumble::crane_height, 0});
            canvas.line({hook.x, 0}, hook, colors.at(crane.seat), 2);
            canvas.polygon(std::array{hook, hook + Point{14, 18}, hook + Point{-14, 18}}, colors.at(crane.seat));
        }
        for (const auto& player : view.players) {
            canvas.text(
                {120 + 240 * player.seat, 616}, player.name + "  " + std::to_string(scores.at(player.seat)),
                {.size = 22, .color = colors.at(player.seat), .align = instep::Align::center, .max_width = 220});
        }
    }
};

}  // namespace

int main(int argc, char** argv) {
    return instep::client_main<Tumble, Painter>(argc, argv, {.title = "Tumble", .width = 960, .height = 640});
}
