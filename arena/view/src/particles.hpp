#pragma once

#include <cstdint>
#include <vector>

#include <instep/sim/rng.hpp>

#include "stage.hpp"

namespace instep::arena {

/// Sparks, flashes and rings. They exist only in the picture, and have a generator of their own.
class Particles {
public:
    /// Further effects are not shown until some of these have faded.
    static constexpr std::size_t max_count = 2000;

    void add(const Arena::Effect& effect, const Art& art);
    void advance(float seconds);
    void draw(const Stage& stage) const;

private:
    enum class Form : std::uint8_t { spark, flash, ring };

    struct Particle {
        Form form;
        Point position;
        Color color;
        float size;      ///< A width, or a ring's last radius.
        float lifetime;  ///< Seconds.
        Point velocity{};
        float age = 0;
    };

    void burst(Point position, Color color, int count, float speed);
    void explode(Point position, Color color, float radius);

    std::vector<Particle> particles_;
    Rng rng_{0};
};

}  // namespace instep::arena
