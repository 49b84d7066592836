// Circles of radius 4 cover 5% of a square, and move up to 5 pixels a tick. One in twelve turns on each tick.

#include <box2d/b2_broad_phase.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include <instep/sim/rng.hpp>
#include <instep/sim/world.hpp>

#include "bench.hpp"

namespace instep {
namespace {

constexpr Fixed radius = 4_fx;

struct Field {
    explicit Field(std::size_t count)
        : side{static_cast<int>(radius.to_double() * std::sqrt(static_cast<double>(count) * std::numbers::pi / 0.05))} {
    }

    Fixed side;
    Rng rng{1};
    std::size_t contacts = 0;  ///< On the last tick.
};

struct Ball {
    static constexpr const char* group = "balls";
    static constexpr std::uint32_t ticks_between_turns = 12;

    Vec2 position;
    Vec2 scale{2 * radius, 2 * radius};
    Vec2 velocity;
    std::uint32_t until_turn = 0;

    static Ball random(Field& field, std::size_t index) {
        return {.position = field.rng.between(Vec2{}, Vec2{field.side, field.side}),
                .until_turn = static_cast<std::uint32_t>(index % ticks_between_turns)};
    }

    void update(Field& field) {
        if (until_turn-- == 0) {
            velocity = field.rng.between(Vec2{-3.5_fx, -3.5_fx}, Vec2{3.5_fx, 3.5_fx});
            until_turn = ticks_between_turns - 1;
        }
        position = clamp(position + velocity, {}, {field.side, field.side});
    }

    void touch(Ball& /*other*/, Touch touch, Field& field) { field.contacts += touch != Touch::exit ? 1 : 0; }
};

bool touches(Vec2 a, Vec2 b) {
    const std::int64_t x = a.x.raw() - b.x.raw();
    const std::int64_t y = a.y.raw() - b.y.raw();
    return x * x + y * y < square(2 * radius).raw();
}

struct Ours {
    explicit Ours(std::size_t count) : field{count} {
        for (std::size_t index = 0; index < count; ++index) world.spawn(Ball::random(field, index));
    }

    void tick() {
        field.contacts = 0;
        world.update(field);
    }

    Field field;
    World<Groups<Ball>, Collide<Ball, Ball>> world;
};

/// The same balls, moved the same way, for a baseline to find the pairs among.
struct Balls {
    explicit Balls(std::size_t count) : field{count} {
        for (std::size_t index = 0; index < count; ++index) balls.push_back(Ball::random(field, index));
    }

    Field field;
    std::vector<Ball> balls;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
};

/// A counting sort into the cells of a known square, for circles of one known size. It lists pairs in no order.
struct PlainGrid : Balls {
    static constexpr int cell_bits = Fixed::fraction_bits + 4;  // 16 pixels is its fastest size.

    using Balls::Balls;

    void tick() {
        const std::uint32_t columns = static_cast<std::uint32_t>(field.side.raw() >> cell_bits) + 3;
        const auto cell_of = [&](Vec2 position) {
            return static_cast<std::uint32_t>(position.y.raw() >> cell_bits) * columns +
                   static_cast<std::uint32_t>(position.x.raw() >> cell_bits) + 1;
        };
        starts.assign(std::size_t{columns} * columns + 1, 0);
        for (Ball& ball : balls) {
            ball.update(field);
            ++starts[cell_of(ball.position)];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        sorted.resize(balls.size());
        for (std::uint32_t index = 0; index < balls.size(); ++index) {
            sorted[--starts[cell_of(balls[index].position)]] = {balls[index].position, index};
        }

        pairs.clear();
        for (std::uint32_t at = 0; at < sorted.size(); ++at) {
            const auto [position, index] = sorted[at];
            const auto test = [&](std::uint32_t begin, std::uint32_t end) {
                for (std::uint32_t other = begin; other < end; ++other) {
                    if (touches(position, sorted[other].first)) pairs.emplace_back(index, sorted[other].second);
                }
            };
            const std::uint32_t cell = cell_of(position);
            test(at + 1, starts[cell + 2]);
            test(starts[cell + columns - 1], starts[cell + columns + 2]);
        }
        field.contacts = pairs.size();
    }

    std::vector<std::uint32_t> starts;
    std::vector<std::pair<Vec2, std::uint32_t>> sorted;
};

/// Box2D's broad phase reports a pair only when a proxy has moved, so pairs are kept until their proxies part.
struct Box2d : Balls {
    static constexpr float metres_per_pixel = 1.0F / 64;

    explicit Box2d(std::size_t count) : Balls{count} {
        for (Ball& ball : balls) proxies.push_back(tree.CreateProxy(bounds_of(ball), &ball));
    }

    static b2Vec2 in_metres(Vec2 v) { return metres_per_pixel * b2Vec2{v.x.to_float(), v.y.to_float()}; }
    static b2AABB bounds_of(const Ball& ball) {
        return {in_metres(ball.position - ball.scale / 2), in_metres(ball.position + ball.scale / 2)};
    }

    void AddPair(void* a, void* b) {  // NOLINT(readability-identifier-naming): Box2D calls it.
        const auto place = [&](void* ball) {
            return static_cast<std::uint32_t>(static_cast<Ball*>(ball) - balls.data());
        };
        pairs.emplace_back(std::min(place(a), place(b)), std::max(place(a), place(b)));
    }

    void tick() {
        for (std::size_t index = 0; index < balls.size(); ++index) {
            balls[index].update(field);
            tree.MoveProxy(proxies[index], bounds_of(balls[index]), in_metres(balls[index].velocity));
        }
        std::erase_if(pairs, [&](auto pair) { return !tree.TestOverlap(proxies[pair.first], proxies[pair.second]); });
        const auto known = static_cast<std::ptrdiff_t>(pairs.size());
        tree.UpdatePairs(this);
        std::sort(pairs.begin() + known, pairs.end());
        std::inplace_merge(pairs.begin(), pairs.begin() + known, pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        field.contacts = static_cast<std::size_t>(std::ranges::count_if(
            pairs, [&](auto pair) { return touches(balls[pair.first].position, balls[pair.second].position); }));
    }

    b2BroadPhase tree;
    std::vector<int> proxies;
};

void compare(std::size_t count, const std::string& name) {
    Ours ours{count};
    PlainGrid grid{count};
    Box2d box2d{count};
    const std::size_t ticks = 200'000 / count;
    const auto running = [&](auto& contender) {
        return [&] {
            for (std::size_t tick = 0; tick < ticks; ++tick) contender.tick();
        };
    };
    const auto [our_time, grid_time, box2d_time] =
        bench::time_each(ticks, running(ours), running(grid), running(box2d));
    if (ours.field.contacts != grid.field.contacts || ours.field.contacts != box2d.field.contacts) {
        throw Error{"the contenders disagree on the number of contacts"};
    }
    bench::report({"Move and collide " + name + " circles", our_time, "plain grid", grid_time, bench::within(1.3)});
    bench::report({"Move and collide " + name + " circles", our_time, "Box2D 2.4.1 broad phase", box2d_time});
}

/// The same crowd in one corner of the whole range, with a giant in the opposite corner.
void time_corner(std::size_t count, const std::string& name) {
    struct Beacon : Ball {
        void update(Field& field) {
            if (scale.x == 2 * radius) Ball::update(field);
        }
    };
    Ours alone{count};
    Field field{count};
    World<Groups<Beacon>, Collide<Beacon, Beacon>> world;
    for (std::size_t index = 0; index < count; ++index) world.spawn(Beacon{Ball::random(field, index)});
    world.spawn(Beacon{{.position{-30'000 * 1_fx, -30'000 * 1_fx}, .scale{2000_fx, 2000_fx}}});
    const auto [with_giant, without] = bench::time_each(1, [&] { world.update(field); }, [&] { alone.tick(); });
    bench::report({name + " in a corner, and a far giant", with_giant, "without the giant", without});
}

void run() {
    compare(10'000, "10,000");
    compare(100'000, "100,000");
    time_corner(10'000, "10,000");
    time_corner(100'000, "100,000");
}

const bench::Suite suite{"collision", run};

}  // namespace
}  // namespace instep
