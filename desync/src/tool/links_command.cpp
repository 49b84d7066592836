#include <fmt/format.h>

#include <instep/desync/detail/link_profile.hpp>

#include "commands.hpp"
#include "os/program.hpp"

namespace instep::detail {

int links_command(const GameUnderTest& /*game*/, const Arguments& /*arguments*/, Console& console) {
    console.text("link        round trip    loss   kbit/s down   kbit/s up");
    for (const LinkProfile& link : links::all) {
        console.text(fmt::format("{:<11} {:>7} ms {:>6.1f}% {:>13} {:>11}", link.name, in_milliseconds(link.round_trip),
                                 100 * link.loss, link.down_bits_per_second / 1000, link.up_bits_per_second / 1000));
        console.event("link", {{"name", link.name},
                               {"round_trip_ms", in_milliseconds(link.round_trip)},
                               {"jitter_ms", in_milliseconds(link.jitter)},
                               {"loss", link.loss},
                               {"loss_burst", link.loss_burst},
                               {"upstream_burst_ms", in_milliseconds(link.upstream_burst)},
                               {"down_bits_per_second", link.down_bits_per_second},
                               {"up_bits_per_second", link.up_bits_per_second},
                               {"reordering", link.reordering},
                               {"duplicates", link.duplicates},
                               {"blocks_datagrams", link.blocks_datagrams}});
    }
    return exit_in_sync;
}

}  // namespace instep::detail
