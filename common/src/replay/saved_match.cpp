#include <instep/common/replay_player.hpp>

#include "os/new_file.hpp"
#include "protocol/text.hpp"
#include "replay_writer.hpp"

namespace instep {

SavedMatch load_match(const Rules& rules, const std::filesystem::path& path, std::optional<Tick> tick) {
    ReplayPlayer replay{rules, path};
    SavedMatch saved{replay.header(), tick.value_or(replay.last_tick())};
    replay.seek(saved.tick);
    if (replay.tick() != saved.tick) {
        throw Error{path_to_utf8(path) + " has ticks " + std::to_string(replay.first_tick()) + " to " +
                    std::to_string(replay.last_tick()) + ", and not " + std::to_string(saved.tick)};
    }
    replay.simulation().save(saved.snapshot);
    return saved;
}

void store_match(const SavedMatch& match, const std::filesystem::path& path) {
    replace_file(path, encode_saved_match(match));
}

}  // namespace instep
