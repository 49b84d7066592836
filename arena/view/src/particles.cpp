#include "particles.hpp"

namespace instep::arena {
namespace {

float blast_radius(MonsterKind kind) {
    if (kind == MonsterKind::boss) return 190;
    return kind == MonsterKind::brute ? 80 : 42;
}

}  // namespace

void Particles::add(const Arena::Effect& effect, const Art& art) {
    if (particles_.size() >= max_count) return;
    using Kind = Arena::Effect::Kind;
    const Point at = effect.position;
    const Color own = team_color(effect.seat);
    switch (effect.kind) {
        case Kind::shot: particles_.push_back({Form::flash, at, own, 48, 0.08F}); break;
        case Kind::dash: particles_.push_back({Form::ring, at, own, 44, 0.3F}); break;
        case Kind::hit:
            particles_.push_back({Form::flash, at, white, 56, 0.12F});
            burst(at, art.of(effect.monster).color, 4, 220);
            break;
        case Kind::monster_death: explode(at, art.of(effect.monster).color, blast_radius(effect.monster)); break;
        case Kind::ship_hurt: explode(at, palette::coral, 36); break;
        case Kind::ship_death: explode(at, own, 130); break;
        case Kind::respawn: particles_.push_back({Form::ring, at, own, 90, 0.6F}); break;
        case Kind::pickup:
            particles_.push_back({Form::ring, at, art.of(effect.item).color, 60, 0.45F});
            burst(at, art.of(effect.item).color, 10, 160);
            break;
        case Kind::count: break;
    }
}

void Particles::burst(Point position, Color color, int count, float speed) {
    for (int i = 0; i < count; ++i) {
        const float angle = full_turn * rng_.between(0_fx, 1_fx).to_float();
        const float vigor = rng_.between(0.35_fx, 1_fx).to_float();
        const float width = i % 3 == 0 ? 22 : 14;
        particles_.push_back(
            {Form::spark, position, color, width, 0.3F + 0.4F * vigor, Point::toward(angle) * speed * vigor});
    }
}

void Particles::explode(Point position, Color color, float radius) {
    particles_.push_back({Form::flash, position, color, 3.5F * radius, 0.4F});
    particles_.push_back({Form::flash, position, white, 1.5F * radius, 0.18F});
    particles_.push_back({Form::ring, position, color, radius, 0.4F});
    burst(position, color, static_cast<int>(radius / 3), 7 * radius);
}

void Particles::advance(float seconds) {
    constexpr float speed_halvings_per_second = 6;
    const float drag = std::exp2(-speed_halvings_per_second * seconds);
    for (Particle& particle : particles_) {
        particle.age += seconds;
        particle.position = particle.position + particle.velocity * seconds;
        particle.velocity = particle.velocity * drag;
    }
    std::erase_if(particles_, [](const Particle& particle) { return particle.age >= particle.lifetime; });
}

void Particles::draw(const Stage& stage) const {
    for (const Particle& particle : particles_) {
        const Point at = particle.position - stage.camera;
        const float left = 1 - particle.age / particle.lifetime;
        switch (particle.form) {
            case Form::spark:
                stage.canvas.sprite(stage.art.spark, at,
                                    {.width = particle.size, .tint = particle.color.faded(2 * left), .glow = true});
                break;
            case Form::flash: stage.glow(at, particle.size, particle.color.faded(left)); break;
            case Form::ring:
                stage.canvas.circle(at, particle.size * (1 - left * left * left), particle.color.faded(left),
                                    {.outline = 1 + 3 * left});
                break;
        }
    }
}

}  // namespace instep::arena
