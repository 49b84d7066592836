#include <string>

#include <instep/sim/error.hpp>

#include "bench.hpp"
#include "support/session_tape.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr auto length = 100s;
constexpr std::size_t ticks = length / 1s * default_tick_rate;

const bench::Suite suite{
    "session", [] {
        for (const std::size_t players : {2, 8, 64}) {
            const test::SessionTape tape{players, length};
            const auto [time] = bench::time_each(ticks, [&] {
                test::SessionTape::Player player{tape};
                player.play_until(LocalTime{length});
                if (player.session().status() != Status::playing) throw Error{std::string{player.session().message()}};
            });
            bench::report({"Client tick with rollback, trivial game, " + std::to_string(players) + " players", time});
        }
    }};

}  // namespace
}  // namespace instep
