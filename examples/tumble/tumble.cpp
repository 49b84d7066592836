#include "tumble.hpp"

#include <algorithm>
#include <chrono>

using namespace std::chrono_literals;
using instep::Key;

namespace {

constexpr float crane_speed = 6;
constexpr float crane_reach = Physics::platform_reach + 1;
constexpr float lowest_point = -6;
constexpr std::size_t max_crates = Physics::max_bodies - Tumble::max_players;

float any_half_size(instep::Rng& rng) {
    return static_cast<float>(rng.between(4, 12)) / 16;
}

}  // namespace

void Tumble::step(instep::Step<Input>& step) {
    const float seconds = 1 / static_cast<float>(step.tick_rate());
    for (auto [entity, crane] : things.view<Crane>().each()) {
        if (std::ranges::count(step.left(), crane.seat) > 0) things.destroy(entity);
    }
    for (const instep::Seat seat : step.joined())
        things.emplace<Crane>(things.create(), seat, 2 * static_cast<float>(seat) - 3);

    for (auto [entity, crane] : things.view<Crane>().each()) {
        const auto& player = step.player(crane.seat);
        const auto heading = static_cast<float>(int{player.is_down(Key::right)} - int{player.is_down(Key::left)});
        crane.x = std::clamp(crane.x + heading * crane_speed * seconds, -crane_reach, crane_reach);
        if (!player.is_down(Key::space) || step.tick() < crane.ready_at || things.view<Crate>().size() >= max_crates)
            continue;

        crane.ready_at = step.tick() + step.ticks(500ms);
        const float half_width = any_half_size(step.rng());
        const glm::vec3 half_size{half_width, any_half_size(step.rng()), 1};
        const entt::entity crate = things.create();
        things.emplace<Crate>(crate, crane.seat, half_size);
        things.emplace<Pose>(crate);
        physics->add(entt::to_entity(crate), half_size, {crane.x, crane_height - 1, 0});
    }

    physics->step(seconds);
    // Drawing reads these copies, so the states that are only drawn never have their engine restored.
    for (auto [entity, pose] : things.view<Pose>().each()) {
        pose = physics->pose(entt::to_entity(entity));
        if (pose.position.y > lowest_point) continue;
        physics->remove(entt::to_entity(entity));
        things.destroy(entity);
    }
}
