// On a link that loses packets, and is cut once, every order is obeyed exactly once.

#include <instep/desync/virtual_match.hpp>

#include <cstdio>

#include "skirmish.hpp"

using namespace std::chrono_literals;
using namespace skirmish;

int main() {
    instep::VirtualMatch<Skirmish> match{{.clients = 1,
                                          .link = instep::links::lossy,
                                          .bots = false,
                                          .session = {.prediction_window = 0, .second_lane = false}}};
    match.run_for(2s);

    constexpr std::uint32_t orders = 300;
    instep::Rng rng{1};
    for (std::uint32_t given = 0; given < orders; ++given) {
        const Order order{.units = std::vector<UnitId>(rng.below(Order::max_units)), .goal = {}};
        if (!match.submit(0, {{order}})) return 1;
        if (given == orders / 2) match.cut(0, 3s);
        match.run_for(std::chrono::milliseconds{rng.below(100)});
    }
    match.run_for(5s);

    const std::uint32_t obeyed = match.server().game().orders_obeyed[0];
    const std::uint32_t seen = match.view(0).current.orders_obeyed[0];
    const auto late = static_cast<unsigned>(match.client(0).stats().late_inputs);
    std::printf("%u orders given, %u obeyed, %u seen by the client; %u inputs were late\n", orders, obeyed, seen, late);
    return obeyed == orders && seen == orders && late > 0 ? 0 : 1;
}
