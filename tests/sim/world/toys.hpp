#pragma once

#include <array>
#include <functional>
#include <ostream>
#include <vector>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/world.hpp>

/// A world whose objects only move and write down what happens to them.
namespace instep::toys {

struct Event {
    Touch touch;
    std::int32_t first;  ///< The two objects' labels.
    std::int32_t second;

    friend auto operator<=>(const Event&, const Event&) = default;
    friend std::ostream& operator<<(std::ostream& out, const Event& event) {
        return out << std::array{"enter ", "stay ", "exit "}[static_cast<int>(event.touch)] << event.first << '-'
                   << event.second;
    }
};

using Events = std::vector<Event>;

struct Log {
    std::vector<std::int32_t> updates;
    Events events;
    std::function<void(std::int32_t)> on_update = [](std::int32_t) {};
    std::function<void(const Event&)> on_touch = [](const Event&) {};
};

struct Toy {
    std::int32_t label = 0;
    Vec2 position;
    Vec2 scale{10_fx, 10_fx};
    Vec2 velocity;  ///< Per tick.

    void update(Log& log) {
        position += velocity;
        log.updates.push_back(label);
        log.on_update(label);
    }

    void touch(const Toy& other, Touch touch, Log& log) const {
        log.events.push_back({touch, label, other.label});
        log.on_touch({touch, label, other.label});
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(label), CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(velocity));
    }
};

struct Ball : Toy {
    static constexpr const char* group = "balls";
};

struct Crate : Toy {
    static constexpr const char* group = "crates";
    static constexpr Outline outline = Outline::box;
};

struct Dart : Toy {
    static constexpr const char* group = "darts";
    static constexpr bool fast = true;
};

using Box = World<Groups<Ball, Crate, Dart>, Collide<Ball, Ball>, Collide<Ball, Crate>, Collide<Crate, Crate>,
                  Collide<Dart, Ball>, Collide<Dart, Crate>, Collide<Dart, Dart>>;

struct Table {
    Box world;
    Log log;

    /// What one tick reports.
    Events tick() {
        log.updates.clear();
        log.events.clear();
        world.update(log);
        return log.events;
    }
};

constexpr Vec2 at(int x, int y = 0) {
    return {Fixed{x}, Fixed{y}};
}

}  // namespace instep::toys
