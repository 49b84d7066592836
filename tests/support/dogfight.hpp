#pragma once

#include <bitset>
#include <chrono>
#include <memory>
#include <queue>
#include <vector>

#include <cereal/types/memory.hpp>
#include <cereal/types/polymorphic.hpp>

#include <instep/sim/game_rules.hpp>
#include <instep/sim/vec3.hpp>

namespace instep::test {

struct Dogfight;

class Object {
public:
    virtual ~Object() = default;
    virtual void update(Dogfight& game, StepContext& step) = 0;

    Vec2 position;
    bool is_dead = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(is_dead));
    }
};

struct Gun {
    virtual ~Gun() = default;
    std::chrono::minutes heat{};

    template <class Archive>
    void serialize(Archive& archive, std::uint32_t /*version*/) {
        archive & heat;
    }
};

/// No default constructor, and a `save` whose members depend on its value.
class Cannon : public Gun {
public:
    explicit Cannon(std::int32_t bore) : bore_{bore} {}
    std::vector<std::int16_t> jams;

    template <class Archive>
    void save(Archive& archive) const {
        archive(cereal::make_nvp("bore", bore_), cereal::base_class<Gun>(this), cereal::make_size_tag(jams.size()));
        for (const std::int16_t jam : jams) archive(jam);
    }

    template <class Archive>
    static void load_and_construct(Archive& archive, cereal::construct<Cannon>& construct) {
        std::int32_t bore = 0;
        archive(bore);
        construct(bore);
        std::size_t count = 0;
        archive(cereal::base_class<Gun>(construct.ptr()), cereal::make_size_tag(count));
        construct->jams.resize(count);
        for (std::int16_t& jam : construct->jams) archive(jam);
    }

private:
    std::int32_t bore_;
};

struct Plane : Object, std::enable_shared_from_this<Plane> {
    enum Mood { calm, angry };  // NOLINT(performance-enum-size)

    Mood mood = calm;
    std::int32_t hits = 0;
    std::unique_ptr<Gun> gun = std::make_unique<Gun>();
    /// Wingmen own each other.
    std::shared_ptr<Plane> wingman;

    void update(Dogfight& /*game*/, StepContext& step) override { position += step.rng().direction(); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::base_class<Object>(this), CEREAL_NVP(mood), CEREAL_NVP(hits), CEREAL_NVP(gun),
                CEREAL_NVP(wingman));
    }
};

struct Missile : Object {
    std::weak_ptr<Object> target;
    std::int32_t fuel = 40;

    void update(Dogfight& game, StepContext& step) override;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::base_class<Object>(this), CEREAL_NVP(target), CEREAL_NVP(fuel));
    }
};

/// A game as cereal's users write them, with most of its forms. It says that it is copyable, and is not.
struct Dogfight {
    static constexpr std::string_view name = "dogfight";
    static constexpr int version = 1;
    using Input = Keys<Key::space, Key::g>;

    std::vector<std::shared_ptr<Object>> objects;
    std::vector<std::unique_ptr<Gun>> wrecks;
    std::priority_queue<std::int32_t> best;
    std::bitset<70> seen;
    std::int16_t grid[2][2]{};  // NOLINT(*-avoid-c-arrays)
    Vec3x64 drift;
    Quaternion wind;

    Dogfight() {
        const auto first = std::make_shared<Plane>();
        first->wingman = std::make_shared<Plane>();
        first->wingman->wingman = first;
        objects = {first, first->wingman};
    }

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) {
            if (player.key(Key::space) != KeyState::tap || objects.empty()) continue;
            const auto missile = std::make_shared<Missile>();
            missile->target = objects[step.rng().below(static_cast<std::uint32_t>(objects.size()))];
            objects.push_back(missile);
        }
        for (const auto& object : objects) {
            if (object) object->update(*this, step);
        }
        std::erase_if(objects, [](const auto& object) { return !object || object->is_dead; });
    }

    void hit(Plane& plane, Rng& rng) {
        plane.shared_from_this()->mood = Plane::angry;
        auto cannon = std::make_unique<Cannon>(plane.hits = plane.hits % 1000 + 1);
        cannon->jams.resize(rng.below(4), -2);
        wrecks.push_back(std::exchange(plane.gun, std::move(cannon)));
        if (wrecks.size() > 5) wrecks.clear();
        best.push(rng.between(0, 5));
        if (best.size() > 9) best.pop();
        seen.flip(rng.below(70));
        grid[1][rng.below(2)] ^= 5;
        wind = normalize(wind * Quaternion::from_axis_angle({1_fx, 2_fx, 3_fx}, 0.3_fx));
        drift += rotate(Vec3x64{900'000, 0, 0}, wind) / length(Vec2x64{drift.x, 1'000'000}) * 1'000'000;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(objects), CEREAL_NVP(wrecks))(best, seen, grid, drift, wind);
    }
};

inline void Missile::update(Dogfight& game, StepContext& step) {
    const auto aim = target.lock();
    if (aim) position = lerp(position, aim->position, 0.1_fx);
    is_dead = fuel <= 1;
    if (!is_dead) --fuel;
    if (auto* plane = dynamic_cast<Plane*>(aim.get()); plane != nullptr && is_dead) game.hit(*plane, step.rng());
}

/// One player joins, and then taps space.
inline Bytes tapping_turn(int tick) {
    Bytes turn;
    if (tick == 0) add_entry(turn, {EntryKind::join, 0, encode(Identity{})});
    if (tick > 0) add_entry(turn, {EntryKind::input, 0, Bytes(2, std::byte{tick % 3 == 0})});
    return turn;
}

/// Of every tick's hash, with a save and a load on each.
inline std::uint64_t dogfight_digest(const Rules& rules) {
    auto simulation = rules.start(7, 60, {});
    std::uint64_t digest = rules.info().identity.fingerprint;
    Bytes snapshot;
    for (int tick = 0; tick < 600; ++tick) {
        simulation->step(tapping_turn(tick));
        digest = 31 * digest + simulation->save_and_hash(snapshot);
        simulation = rules.load(snapshot);
    }
    return digest;
}

inline constexpr std::uint64_t golden_dogfight_digest = 0x52365047C6D9B67F;

}  // namespace instep::test

CEREAL_REGISTER_TYPE_WITH_NAME(instep::test::Plane, "Plane")
CEREAL_REGISTER_TYPE_WITH_NAME(instep::test::Missile, "Missile")
CEREAL_REGISTER_TYPE_WITH_NAME(instep::test::Cannon, "Cannon")
