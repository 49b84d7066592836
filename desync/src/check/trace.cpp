#include "trace.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include <instep/desync/trace.hpp>
#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

namespace instep {
namespace detail {
namespace {

constexpr int exit_bad_request = 2;

TraceRequest read_request() {
    Bytes bytes;
    std::array<std::byte, BUFSIZ> chunk{};
    while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), stdin)) {
        append(bytes, ByteView{chunk}.first(size));
    }
    ByteReader in{bytes};
    if (!std::ranges::equal(in.bytes(trace_mark.size()), std::as_bytes(std::span{trace_mark}))) {
        throw DecodeError{"it is from another version of Instep"};
    }
    auto request = decode<TraceRequest>(in.rest());
    if (!request.hashes.empty() && request.hashes.size() != request.turns.size())
        throw DecodeError{"a turn has no hash"};
    return request;
}

void print(const auto& bytes) {
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    std::fflush(stdout);
}

}  // namespace

void Outcome::take(const AnySimulation& simulation) {
    state_hash = simulation.save_and_hash(state);
    effects.resize(simulation.effect_count());
    for (std::size_t index = 0; index < effects.size(); ++index) simulation.save_effect(index, effects[index]);
    result = simulation.result();
}

std::uint64_t Outcome::hash() const {
    std::uint64_t combined = state_hash;
    for (const Bytes& effect : effects) combined = 31 * combined + hash_bytes(effect);
    return result ? combined ^ hash_bytes(*result) : combined;
}

void play_trace(const Rules& rules, const TraceRequest& request, const StepObserver& observer, TraceAnswer& answer) {
    try {
        const auto simulation = request.snapshot.empty()
                                    ? rules.start(request.seed, request.tick_rate, request.settings)
                                    : rules.load(request.snapshot);
        for (answer.agreed = 0; const Bytes& turn : request.turns) {
            const auto step = [&] { simulation->step(turn); };
            request.focus && &turn == &request.turns.back() ? observer(*simulation, step) : step();
            answer.outcome.take(*simulation);
            if (const auto text = take_overflow(); text && answer.overflow.turns == 0)
                answer.overflow = {answer.agreed + 1, *text};
            const std::uint64_t hash = request.hashes_outcomes ? answer.outcome.hash() : answer.outcome.state_hash;
            if (request.hashes.empty()) {
                answer.hashes.push_back(hash);
            } else if (hash != request.hashes[static_cast<std::size_t>(answer.agreed)]) {
                return;
            }
            ++answer.agreed;
        }
    } catch (const std::exception& failure) {
        answer.failure = failure.what();
    }
}

void step_and_log_draws(const std::function<void()>& step, TraceAnswer& answer) {
    const DrawLog log;
    step();
    answer.draws = log.draws();
}

void print_playing_mark() {
    print(playing_mark);
}

int serve_trace_with(const Rules& rules, const std::string& label,
                     const std::function<void(const TraceRequest&, TraceAnswer&)>& play) {
#ifdef _WIN32
    static_cast<void>(_setmode(_fileno(stdin), _O_BINARY));
    static_cast<void>(_setmode(_fileno(stdout), _O_BINARY));
#endif
    const GameInfo& game = rules.info();
    TraceAnswer answer{.game = game, .build = game.build, .label = label.empty() ? game.build : label};
    try {
        const TraceRequest request = read_request();
        if (request.identity.content_hash != game.identity.content_hash)
            answer.content = rules.described_content().bytes;
        if (request.identity == game.identity) play(request, answer);
    } catch (const DecodeError& mistake) {
        std::fprintf(stderr, "standard input is not a request that this program can play: %s\n", mistake.what());
        return exit_bad_request;
    }
    print(trace_mark);
    print(encode(encode(answer)));  // Twice, so that its size comes first.
    return EXIT_SUCCESS;
}

}  // namespace detail

int serve_trace(const Rules& rules, const std::string& label) {
    return detail::serve_trace_with(rules, label,
                                    [&](const detail::TraceRequest& request, detail::TraceAnswer& answer) {
                                        if (!request.trial.empty()) throw DecodeError{"it needs the whole desync tool"};
                                        answer.obstacle = "that build is only a verifier, and not the whole tool";
                                        const auto observe = [&](const AnySimulation&, const auto& step) {
                                            detail::step_and_log_draws(step, answer);
                                        };
                                        detail::play_trace(rules, request, observe, answer);
                                    });
}

}  // namespace instep
