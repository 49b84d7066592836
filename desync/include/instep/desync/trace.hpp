#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <instep/sim/detail/rules.hpp>

/// How one build asks another whether it agrees: a request on standard input, and an answer on standard output. This
/// header and trace.cpp need only `instep::sim`, so a verifier for an unusual platform is a few lines.
namespace instep {

/// Begins both messages. Whatever a launcher prints before the answer is skipped.
inline constexpr std::string_view trace_mark = "instep trace 1\n";

struct TraceRequest {
    GameIdentity identity;
    Bytes snapshot;
    std::vector<Bytes> turns;
    /// Of the state after each turn.
    std::vector<std::uint64_t> hashes;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(identity), CEREAL_NVP(snapshot), CEREAL_NVP(turns), CEREAL_NVP(hashes));
    }
};

struct TraceAnswer {
    GameInfo game;
    std::string build;
    /// How many turns led to the same hash. None are played if the identities differ.
    std::uint64_t agreed = 0;
    /// If the next did not, the state that it led to, or else what the game threw.
    Bytes state;
    std::string failure;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(game), CEREAL_NVP(build), CEREAL_NVP(agreed), CEREAL_NVP(state), CEREAL_NVP(failure));
    }
};

/// Answers one request, and returns the exit status. `build` names this platform and compiler.
int serve_trace(const Rules& rules, const std::string& build);

}  // namespace instep
