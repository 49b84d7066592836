#pragma once

// Faults that show on one machine.

#include <array>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <memory>
#include <vector>

#include "tiny.hpp"

namespace instep::test {

template <bool Mended>
struct MissingMember : Tiny {
    std::int32_t heat = 0;
    std::int32_t damage = 0;

    void step(Step<Input>& step) {
        if (is_fired(step)) damage += ++heat;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(damage));
        if constexpr (Mended) archive(CEREAL_NVP(heat));
    }
};

/// The same fault, where the member is set long before any report begins.
template <bool Mended>
struct MissingSetup : Tiny {
    std::int32_t strength = 0;
    std::int32_t damage = 0;

    void step(Step<Input>& step) {
        if (step.tick() == 1) strength = step.rng().between(1, 9);
        if (is_fired(step)) damage += strength;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(damage));
        if constexpr (Mended) archive(CEREAL_NVP(strength));
    }
};

template <bool Mended>
struct UninitialisedField : Tiny {
    struct Bullet {
        std::int32_t age;
        std::int32_t bounces;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(age), CEREAL_NVP(bounces));
        }
    };

    std::vector<Bullet> bullets;

    static void aim(Bullet& bullet) {
        bullet.age = 0;
        if constexpr (Mended) bullet.bounces = 0;
    }

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        // Through a pointer that the compiler cannot follow, or it would refuse the fault or hide it.
        static void (*const volatile aim_elsewhere)(Bullet&) = aim;
        // Deep enough in the stack that earlier calls of this step have not left equal garbage there in every run.
        std::array<Bullet, 256> volley;
        aim_elsewhere(volley.front());
        bullets.push_back(volley.front());
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(bullets));
    }
};

template <bool Mended>
struct StaticCounter : Tiny {
    std::uint32_t last_id = 0;

    void step(Step<Input>& step) {
        static std::uint32_t ids_issued = 0;
        if (is_fired(step)) last_id = Mended ? last_id + 1 : ++ids_issued;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(last_id));
    }
};

template <bool Mended>
struct LibraryRand : Tiny {
    std::int32_t loot = 0;

    void step(Step<Input>& step) {
        if (is_fired(step)) loot = Mended ? step.rng().between(0, 32767) : std::rand();
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(loot));
    }
};

template <bool Mended>
struct WallClock : Tiny {
    std::int64_t seconds = 0;

    void step(Step<Input>& step) { seconds = Mended ? step.tick() / step.tick_rate() : std::time(nullptr); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(seconds));
    }
};

template <bool Mended>
struct PointerOrder : Tiny {
    std::int32_t first_hit = 0;

    void step(Step<Input>& step) {
        if (!is_fired(step)) return;
        std::vector<std::unique_ptr<std::int32_t>> targets(5);
        std::int32_t id = 0;
        for (auto& target : targets) target = std::make_unique<std::int32_t>(++id);
        const auto is_before = [](const auto& left, const auto& right) {
            return Mended ? *left < *right : left < right;
        };
        first_hit = **std::ranges::min_element(targets, is_before);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(first_hit));
    }
};

template <bool Mended>
struct DrawingThatWrites : Tiny {
    static inline std::int64_t animation_frame = 0;
    std::int64_t swing = 0;

    void step(Step<Input>& step) {
        if (is_fired(step)) swing = Mended ? step.tick() : animation_frame;
    }

    void draw() const { ++animation_frame; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(swing));
    }
};

template <bool Mended>
struct PartialCopy : Tiny {
    std::int32_t fuel = 0;

    PartialCopy() = default;
    PartialCopy(const PartialCopy&) = default;
    PartialCopy& operator=([[maybe_unused]] const PartialCopy& other) {
        if constexpr (Mended) fuel = other.fuel;
        return *this;
    }

    void step(Step<Input>& /*step*/) { --fuel; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(fuel));
    }
};

template <bool Mended>
struct BranchingSerialize : Tiny {
    struct Mine {
        std::int32_t spent = 0;
        std::int32_t charge = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(spent));
            if (Mended || spent != 1) archive(CEREAL_NVP(charge));
        }
    };

    std::vector<Mine> mines;

    void step(Step<Input>& step) {
        if (is_fired(step)) mines.push_back({1, 5});
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(mines));
    }
};

}  // namespace instep::test
