// Usage: tanks-desync COMMAND...
// The desync tool, for a game with one planted fault. TANKS_RULE names it, and TANKS_MENDED selects its fix.

#include <cstdlib>
#include <map>

#include <instep/desync/main.hpp>

#include "side_effect.hpp"

namespace instep::test {
namespace {

using TankStep = Step<TankKeys>;

bool is_tapped(const TankStep& step, Key key) {
    return std::ranges::any_of(step.players(), [&](const auto& player) { return player.key(key) == KeyState::tap; });
}

void unsaved_heat(Tanks& game, TankStep& step) {
    if (is_tapped(step, Key::left)) game.wind = 1;
    if (game.wind == 0 || !is_tapped(step, Key::space) || is_tapped(step, Key::left)) return;
    (Tanks::is_mended ? game.damage : game.heat) += 10;
}

/// The fault needs a press of one key, and a press of another in the last minute of the hour.
void late_heat(Tanks& game, TankStep& step) {
    if (step.tick() < 212'400) {
        if (is_tapped(step, Key::left)) game.wind = 1;
    } else if (game.wind == 1 && is_tapped(step, Key::space)) {
        ++game.heat;
    }
}

void static_set_once(Tanks& game, TankStep& step) {
    if (step.tick() == 1) game.wind = step.rng().between(1, 1000);
    static const std::int32_t drift = game.wind;
    game.damage += Tanks::is_mended ? game.wind : drift;
}

void static_from_tick_rate(Tanks& game, TankStep& step) {
    static const Fixed tick_length = Fixed::ratio(1, step.tick_rate());
    game.range += Tanks::is_mended ? step.per_second(1_fx) : tick_length;
}

void memo_table(Tanks& game, TankStep& step) {
    if (step.tick() == 1) game.wind = step.rng().between(1, 1000);
    thread_local std::map<std::pair<Tick, std::int32_t>, std::int32_t> known;
    const auto angle = static_cast<std::int32_t>(step.tick() % 7);
    game.damage = known.try_emplace({angle, Tanks::is_mended ? game.wind : 0}, angle * game.wind).first->second;
}

void table_built_on_first_tick(Tanks& game, TankStep& step) {
    thread_local std::int32_t armour = 0;
    if (step.tick() == 1 || Tanks::is_mended) armour = 3;
    game.damage += 10 - armour;
}

void shared_buffer(Tanks& game, TankStep& step) {
    constexpr std::size_t cells = 20'000;
    static std::vector<std::uint32_t> shared(cells);
    game.work->resize(cells);
    std::vector<std::uint32_t>& work = Tanks::is_mended ? *game.work : shared;
    std::uint32_t value = step.rng().next();
    for (std::uint32_t& cell : work) cell = value = value * 1664525U + 1013904223U;
    for (const std::uint32_t cell : work) game.damage ^= static_cast<std::int32_t>(cell >> 8U);
}

void static_counter(Tanks& game, TankStep& step) {
    thread_local std::uint32_t shots = 0;
    if (!is_tapped(step, Key::space)) return;
    if (++shots % 2 == 0 && !Tanks::is_mended) game.damage += step.rng().between(10, 20);
    game.damage += step.rng().between(1, 6);
}

void overflow(Tanks& game, TankStep& step) {
    const Fixed power = 400_fx;
    if (is_tapped(step, Key::space)) game.range = Tanks::is_mended ? power / 500_fx * 100 : power * 100 / 500_fx;
}

void overflow_in_static(Tanks& game, TankStep& step) {
    if (step.tick() < 30) return;
    static const Fixed reach = (Tanks::is_mended ? 100_fx : 200_fx) * 200_fx;
    game.range = reach;
}

void dangling_reference(Tanks& game, TankStep& step) {
    if (step.tick() % 20 != 0) return;
    Shell* const parent = game.shells.data();
    game.shells.emplace_back();
    (Tanks::is_mended ? game.shells.front() : *parent).splits += 1;
}

void machine_setting(Tanks& game, TankStep& /*step*/) {
    game.damage += !Tanks::is_mended && std::getenv("TANKS_CORES") != nullptr ? 4 : 1;
}

void changed_constant(Tanks& game, TankStep& step) {
    if (step.tick() == 250) game.damage += Tanks::is_mended ? 12 : 10;
}

/// One match in four throws.
void rare_throw(Tanks& game, TankStep& step) {
    if (step.tick() == 1) game.wind = step.rng().between(0, 3);
    if (game.wind == 0 && !Tanks::is_mended && is_tapped(step, Key::right)) throw Error{"there is no wind"};
}

}  // namespace
}  // namespace instep::test

int main(int argc, char** argv) {
    using namespace instep::test;
    const std::map<std::string_view, decltype(Tanks::rule)> rules{{"assert", assert_with_side_effect},
                                                                  {"changed-constant", changed_constant},
                                                                  {"dangling", dangling_reference},
                                                                  {"first-tick", table_built_on_first_tick},
                                                                  {"late-heat", late_heat},
                                                                  {"machine", machine_setting},
                                                                  {"memo", memo_table},
                                                                  {"overflow", overflow},
                                                                  {"static-overflow", overflow_in_static},
                                                                  {"rare-throw", rare_throw},
                                                                  {"shared-buffer", shared_buffer},
                                                                  {"static-counter", static_counter},
                                                                  {"static-once", static_set_once},
                                                                  {"tick-rate", static_from_tick_rate},
                                                                  {"unsaved", unsaved_heat}};
    const char* const chosen = std::getenv("TANKS_RULE");
    const std::string_view rule = chosen != nullptr ? chosen : "unsaved";
    Tanks::is_mended = std::getenv("TANKS_MENDED") != nullptr;
    if (rule == "assert-checked") return tool_with_asserts(argc, argv);
    Tanks::rule = rules.at(rule);
    return instep::desync_main<Tanks>(argc, argv);
}
