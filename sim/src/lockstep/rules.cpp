#include <instep/sim/game_rules.hpp>

#include <string>

namespace instep {
namespace {

bool is_valid_rate(int tick_rate) {
    return tick_rate >= min_tick_rate && tick_rate <= max_tick_rate;
}

}  // namespace

std::string describe_mismatch(const GameIdentity& ours, const std::string& our_name, const GameIdentity& theirs,
                              const std::string& their_name) {
    const auto both = [&](const std::string& what, const std::string& our_value, const std::string& their_value) {
        return our_name + " has " + what + " " + our_value + " but " + their_name + " has " + their_value;
    };
    if (ours.name != theirs.name) return both("game", '"' + ours.name + '"', '"' + theirs.name + '"');
    if (ours.version != theirs.version) {
        return both("game version", std::to_string(ours.version), std::to_string(theirs.version));
    }
    if (ours.simulation_revision != theirs.simulation_revision) {
        return both("simulation revision", std::to_string(ours.simulation_revision),
                    std::to_string(theirs.simulation_revision));
    }
    if (ours.fingerprint != theirs.fingerprint) {
        return our_name + " and " + their_name +
               " have different fingerprints: the fields of the state, the input or the " +
               "command differ in name, order or width";
    }
    if (ours.content_hash != theirs.content_hash) return our_name + " and " + their_name + " have different content";
    return {};
}

std::uint64_t detail::fingerprint_of(const GameInfo& game) {
    Bytes schemas = encode(game.state);
    if (game.command) append(schemas, encode(*game.command));
    return hash_bytes(schemas);
}

void detail::check_tick_rate(int tick_rate) {
    if (is_valid_rate(tick_rate)) return;
    throw Error{"the tick rate must be from " + std::to_string(min_tick_rate) + " to " + std::to_string(max_tick_rate) +
                ", not " + std::to_string(tick_rate)};
}

void detail::check_loaded_time(Tick tick, int tick_rate) {
    if (!is_valid_rate(tick_rate)) fail_to_decode("the tick rate is out of range");
    if (tick < 0 || tick / tick_rate > max_match_seconds) fail_to_decode("the tick is out of range");
}

void detail::rethrow_from_state() {
    constexpr std::string_view prefix = "game.";
    try {
        throw;
    } catch (const FieldError& error) {
        if (!error.field().starts_with(prefix)) throw;
        throw FieldError{error.field().substr(prefix.size()), error.cause()};
    }
}

void detail::fail_on_empty_seat(Seat seat) {
    throw Error{"nobody has seat " + std::to_string(seat)};
}

}  // namespace instep
