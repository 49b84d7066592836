#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <instep/sim/game.hpp>

namespace glm {

template <class Archive>
void serialize(Archive& archive, vec3& v) {
    archive(cereal::make_nvp("x", v.x), cereal::make_nvp("y", v.y), cereal::make_nvp("z", v.z));
}

template <class Archive>
void serialize(Archive& archive, quat& q) {
    archive(q.w, q.x, q.y, q.z);
}

}  // namespace glm

struct Pose {
    glm::vec3 position{};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 velocity{};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(rotation), CEREAL_NVP(velocity));
    }
};

/// A Jolt world of boxes that move in one plane, on a platform. The game chooses their ids.
class Physics {
public:
    static constexpr std::uint32_t max_bodies = 1024;
    static constexpr float platform_reach = 5;

    Physics();
    ~Physics();

    /// `id` is below `max_bodies`, and not in use.
    void add(std::uint32_t id, glm::vec3 half_size, glm::vec3 position);
    void remove(std::uint32_t id);
    void step(float seconds);
    [[nodiscard]] Pose pose(std::uint32_t id) const;

    // The adapter for Instep.
    void save(instep::Bytes& bytes) const;
    void load(instep::ByteView bytes);
    [[nodiscard]] std::map<std::uint32_t, Pose> view() const;
    [[nodiscard]] std::uint64_t checksum() const;

private:
    struct World;

    std::unique_ptr<World> world_;
    std::map<std::uint32_t, glm::vec3> half_sizes_;
};
