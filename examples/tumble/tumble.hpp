#pragma once

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <instep/sim/external.hpp>
#include <instep/sim/game.hpp>

#include "physics.hpp"

struct Crane {
    instep::Seat seat = 0;
    float x = 0;
    instep::Tick ready_at = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seat), CEREAL_NVP(x), CEREAL_NVP(ready_at));
    }
};

/// Its entity also has a `Pose`, and a body whose id is the entity's index.
struct Crate {
    instep::Seat owner = 0;
    glm::vec3 half_size{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(owner), CEREAL_NVP(half_size));
    }
};

namespace entt {

template <class Archive>
void save(Archive& archive, const registry& things) {
    snapshot{things}.get<entity>(archive).template get<Crane>(archive).template get<Crate>(archive).template get<Pose>(
        archive);
}

template <class Archive>
void load(Archive& archive, registry& things) {
    snapshot_loader{things}
        .get<entity>(archive)
        .template get<Crane>(archive)
        .template get<Crate>(archive)
        .template get<Pose>(archive);
}

}  // namespace entt

/// Each player drops crates from a crane, and scores for those that stay on the platform.
struct Tumble {
    static constexpr std::string_view name = "tumble";
    static constexpr int version = 1;
    static constexpr int max_players = 4;
    static constexpr bool allow_floats = true;
    static constexpr float crane_height = 9;
    using Input = instep::Keys<instep::Key::left, instep::Key::right, instep::Key::space>;

    entt::registry things;
    instep::External<Physics> physics;

    void step(instep::Step<Input>& step);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(things), CEREAL_NVP(physics));
    }
};
