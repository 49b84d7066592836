#include "physics.hpp"

#include <Jolt/Jolt.h>  // Before Jolt's other headers.
//
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <Jolt/RegisterTypes.h>

#include <instep/sim/simulation.hpp>

namespace {

/// Everything collides with everything.
struct OneLayer final : JPH::BroadPhaseLayerInterface {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer /*layer*/) const override {
        return JPH::BroadPhaseLayer{0};
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    [[nodiscard]] const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return "all"; }
#endif
};

void start_jolt() {
    [[maybe_unused]] static const bool is_started = [] {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
        return true;
    }();
}

JPH::BodyCreationSettings box(glm::vec3 half_size, glm::vec3 at, JPH::EMotionType motion) {
    return {new JPH::BoxShape{{half_size.x, half_size.y, half_size.z}},
            {at.x, at.y, at.z},
            JPH::Quat::sIdentity(),
            motion,
            0};
}

}  // namespace

struct Physics::World {
    OneLayer layers;
    JPH::ObjectVsBroadPhaseLayerFilter coarse_filter;
    JPH::ObjectLayerPairFilter fine_filter;
    JPH::TempAllocatorMalloc memory;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;

    JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }

    void add(std::uint32_t id, const JPH::BodyCreationSettings& settings) {
        if (id > max_bodies || bodies().CreateBodyWithID(JPH::BodyID{id}, settings) == nullptr)
            throw instep::Error{"a body's id is taken or too large"};
        bodies().AddBody(JPH::BodyID{id}, JPH::EActivation::Activate);
    }
};

Physics::Physics() {
    start_jolt();
    world_ = std::make_unique<World>();
    world_->system.Init(max_bodies + 1, 0, 4 * max_bodies, 4 * max_bodies, world_->layers, world_->coarse_filter,
                        world_->fine_filter);
    world_->add(max_bodies, box({platform_reach, 0.5F, 2}, {0, -0.5F, 0}, JPH::EMotionType::Static));
}

Physics::~Physics() = default;

void Physics::add(std::uint32_t id, glm::vec3 half_size, glm::vec3 position) {
    JPH::BodyCreationSettings settings = box(half_size, position, JPH::EMotionType::Dynamic);
    settings.mAllowedDOFs = JPH::EAllowedDOFs::Plane2D;
    settings.mFriction = 0.6F;
    world_->add(id, settings);
    half_sizes_[id] = half_size;
}

void Physics::remove(std::uint32_t id) {
    if (half_sizes_.erase(id) == 0) return;
    world_->bodies().RemoveBody(JPH::BodyID{id});
    world_->bodies().DestroyBody(JPH::BodyID{id});
}

void Physics::step(float seconds) {
    world_->system.Update(seconds, 1, &world_->memory, &world_->jobs);
}

Pose Physics::pose(std::uint32_t id) const {
    const JPH::BodyID body{id};
    const JPH::RVec3 at = world_->bodies().GetPosition(body);
    const JPH::Quat turn = world_->bodies().GetRotation(body);
    const JPH::Vec3 speed = world_->bodies().GetLinearVelocity(body);
    return {{at.GetX(), at.GetY(), at.GetZ()},
            {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()},
            {speed.GetX(), speed.GetY(), speed.GetZ()}};
}

// Jolt saves how bodies move, and not which of them exist. So their list is saved beside its bytes.

void Physics::save(instep::Bytes& bytes) const {
    JPH::StateRecorderImpl recorder;
    world_->system.SaveState(recorder);
    instep::encode(std::pair{half_sizes_, recorder.GetData()}, bytes);
}

void Physics::load(instep::ByteView bytes) {
    const auto [half_sizes, motion] = instep::decode<std::pair<decltype(half_sizes_), std::string>>(bytes);
    while (!half_sizes_.empty()) remove(half_sizes_.begin()->first);
    for (const auto& [id, half_size] : half_sizes) add(id, half_size, {});
    JPH::StateRecorderImpl recorder;
    recorder.WriteBytes(motion.data(), motion.size());
    if (!world_->system.RestoreState(recorder)) throw instep::Error{"Jolt cannot restore this state"};
}

std::map<std::uint32_t, Pose> Physics::view() const {
    std::map<std::uint32_t, Pose> poses;
    for (const auto& [id, half_size] : half_sizes_) poses[id] = pose(id);
    return poses;
}

std::uint64_t Physics::checksum() const {
    return instep::hash_bytes(instep::encode(view()));
}
