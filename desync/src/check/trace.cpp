#include <instep/desync/trace.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

namespace instep {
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
    if (request.hashes.size() != request.turns.size()) throw DecodeError{"a turn has no hash"};
    return request;
}

void play(const Rules& rules, const TraceRequest& request, TraceAnswer& answer) {
    try {
        const auto simulation = rules.load(request.snapshot);
        for (std::size_t index = 0; index < request.turns.size(); answer.agreed = ++index) {
            simulation->step(request.turns[index]);
            simulation->save(answer.state);
            if (hash_bytes(answer.state) != request.hashes[index]) return;
        }
    } catch (const std::exception& failure) {
        answer.failure = failure.what();
    }
    answer.state.clear();
}

}  // namespace

int serve_trace(const Rules& rules, const std::string& build) {
#ifdef _WIN32
    static_cast<void>(_setmode(_fileno(stdin), _O_BINARY));
    static_cast<void>(_setmode(_fileno(stdout), _O_BINARY));
#endif
    TraceAnswer answer{.game = rules.info(), .build = build};
    try {
        const TraceRequest request = read_request();
        if (request.identity == rules.info().identity) play(rules, request, answer);
    } catch (const DecodeError& mistake) {
        std::fprintf(stderr, "standard input is not a request from `--against`: %s\n", mistake.what());
        return exit_bad_request;
    }
    const Bytes bytes = encode(answer);
    std::fwrite(trace_mark.data(), 1, trace_mark.size(), stdout);
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    return EXIT_SUCCESS;
}

}  // namespace instep
