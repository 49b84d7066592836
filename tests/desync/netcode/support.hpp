#pragma once

#include <chrono>
#include <cstddef>

#include <instep/desync/virtual_match.hpp>

#include "os/program.hpp"
#include "support/catch.hpp"
#include "support/flawed.hpp"
#include "support/tally.hpp"

namespace instep::test {

using namespace std::chrono_literals;

inline constexpr LinkProfile far_away{.name = "far", .round_trip = 300ms, .jitter = 1ms};

inline std::uint64_t swarm_setting(const char* variable, std::uint64_t otherwise) {
    const auto text = nonempty_environment_variable(variable);
    return text ? std::stoull(*text) : otherwise;
}

inline Seat seat_of(AnyVirtualMatch& match, std::size_t client) {
    return match.client(client).welcome().value().seat.value();
}

/// The server's state of the match that the client is in.
inline const Tally& game_of(VirtualMatch<Tally>& match, std::size_t client) {
    return static_cast<const Simulation<Tally>&>(match.match_of(client).simulation()).game();
}

inline const Tally::Books& books_of(VirtualMatch<Tally>& match, std::size_t client) {
    return game_of(match, client).books.at(seat_of(match, client));
}

/// How many ticks the client's confirmed state trails the server's.
inline Tick lag_of(AnyVirtualMatch& match, std::size_t client) {
    const AnySimulation* confirmed = match.client(client).confirmed();
    return match.match_of(client).status().tick - (confirmed != nullptr ? confirmed->tick() : 0);
}

/// Playing, within a third of a second of the server.
inline bool is_live(AnyVirtualMatch& match, std::size_t client) {
    return match.client(client).status() == Status::playing && lag_of(match, client) <= 20;
}

inline void check_in_sync(AnyVirtualMatch& match, std::size_t client) {
    const Session& session = match.client(client);
    INFO("client " << client << ": " << session.message());
    REQUIRE(session.confirmed() != nullptr);
    CHECK(session.confirmed_hash() ==
          match.server_log_of(client).hashes.at(static_cast<std::size_t>(session.confirmed()->tick())));
    CHECK(match.client_log(client).ticks_checked > 0);
    CHECK(match.client_log(client).ticks_wrong == 0);
    CHECK(session.stats().desyncs == 0);
}

/// A state of `Size` bytes that do not compress.
template <std::size_t Size>
struct Bulky : Tally {
    std::vector<std::uint32_t> noise;

    void step(Step<Input, Effect>& step) {
        while (noise.size() * sizeof(std::uint32_t) < Size) noise.push_back(step.rng().next());
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(noise));
    }
};

}  // namespace instep::test
