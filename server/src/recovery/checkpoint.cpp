#include "checkpoint.hpp"

#include <bitset>

#include <instep/sim/error.hpp>

#include "protocol/message_coding.hpp"

namespace instep {
namespace {

/// The size of a checkpoint, and its hash.
constexpr std::size_t frame_bytes = 2 * sizeof(std::uint64_t);

/// The body of the last whole checkpoint, or nothing.
ByteView last_whole(ByteView file) {
    ByteView last;
    for (ByteReader in{file}; in.rest().size() > frame_bytes;) {
        const auto size = in.number<std::uint64_t>();
        const auto hash = in.number<std::uint64_t>();
        if (size > in.rest().size()) break;
        const ByteView body = in.bytes(size);
        if (hash_bytes(body) != hash) break;
        last = body;
    }
    return last;
}

void read_records(ByteView ring, RecoveredMatch& match) {
    for (Bytes bytes; record_ring::read(ring, match.position, bytes);) {
        const auto record = decode_one_of<JournalRecord>(bytes);
        match.progress.apply(record);
        if (std::holds_alternative<StepRecord>(record)) {
            match.turns.push_back({match.progress.last_sealed.turn, match.progress.hash});
        }
    }
}

void read_ring_head(ByteView ring, RecoveredMatch& match) {
    if (ring.size() < record_ring::head_bytes) return;
    MatchProgress& progress = match.progress;
    match.was_reported = ring[record_ring::reported_byte] != std::byte{0};
    const int signal = std::to_integer<int>(ring[record_ring::crash_byte]);
    // A crash after the end must not replace a result that nobody has been told yet.
    if (signal != 0 && (!progress.ending || match.was_reported)) {
        GameFailure failure;
        failure.reason = "the server crashed with signal " + std::to_string(signal) +
                         (progress.is_stepping ? " in a step" : " in this match");
        if (progress.is_stepping) failure.turn = progress.last_sealed.turn;
        progress.ending = {EndCause::game_failed, failure};
    }
}

void check(const RecoveredMatch& match) {
    std::bitset<max_seats> taken;
    for (const ClientRecord& client : match.progress.clients) {
        if (!client.seat) continue;
        if (*client.seat >= std::min<std::size_t>(match.checkpoint.choices.max_players, max_seats) ||
            taken[*client.seat]) {
            throw DecodeError{"a seat is repeated or out of range"};
        }
        taken[*client.seat] = true;
    }
}

}  // namespace

MatchOptions MatchChoices::applied_to(MatchOptions options) const {
    options.name = name;
    options.content_name = content_name;
    options.seed = seed;
    options.tick_rate = tick_rate;
    options.settings = settings;
    options.players = players;
    options.max_players = max_players;
    options.ticks = ticks;
    options.saved.reset();
    return options;
}

Bytes frame_checkpoint(const Checkpoint& checkpoint) {
    const Bytes body = encode(checkpoint);
    Bytes frame = encode(std::pair{std::uint64_t{body.size()}, hash_bytes(body)});
    append(frame, body);
    return frame;
}

std::optional<RecoveredMatch> recover_match(const std::array<ByteView, 2>& checkpoint_files, ByteView ring) {
    std::optional<RecoveredMatch> match;
    for (std::size_t index = 0; index < checkpoint_files.size(); ++index) {
        const ByteView body = last_whole(checkpoint_files[index]);
        if (body.empty()) continue;
        auto checkpoint = decode<Checkpoint>(body);
        if (match && match->checkpoint.number > checkpoint.number) continue;
        match.emplace().checkpoint = std::move(checkpoint);
        match->place = {index, static_cast<std::uint64_t>(body.data() - checkpoint_files[index].data()) + body.size()};
    }
    if (!match) return std::nullopt;

    match->progress = match->checkpoint.progress;
    match->position = match->checkpoint.position;
    if (match->progress.tick < 0 || match->progress.tick > max_match_seconds * max_tick_rate) {
        throw DecodeError{"the tick is out of range"};
    }
    read_records(ring, *match);
    read_ring_head(ring, *match);
    check(*match);
    return match;
}

}  // namespace instep
