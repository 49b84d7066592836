#include "link.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

/// A lane this far behind what the other lane has delivered is of no use, and would make the link keep ever more.
constexpr std::uint64_t max_lane_lag = std::uint64_t{1} << 20U;
/// Dropping acknowledged bytes moves the rest, so it waits until there are this many.
constexpr std::uint64_t min_trim = 512;

}  // namespace

template <class Predicate>
void Link::close_lanes_if(Predicate should_close) {
    std::erase_if(lanes_, [&](const Lane& lane) {
        if (!should_close(lane)) return false;
        transport_.close(lane.connection);
        return true;
    });
}

Link::~Link() {
    for (const Lane& lane : lanes_) transport_.close(lane.connection);
}

void Link::add_lane(ConnectionId connection, Bytes greeting, LocalTime now) {
    if (lanes_.size() == max_lanes) close_stalest_lane();
    ByteWriter{greeting, greeting.size()}.number(acknowledged_);
    lanes_.push_back({.connection = connection,
                      .last_heard = now,
                      .unsent_greeting = std::move(greeting),
                      .next_out = acknowledged_});
    last_heard_ = now;
}

void Link::remove_lane(ConnectionId connection) {
    std::erase_if(lanes_, [&](const Lane& lane) { return lane.connection == connection; });
}

void Link::close_silent_lane(LocalTime now) {
    const auto is_silent = [&](const Lane& lane) { return now - lane.last_heard >= silence_limit; };
    if (lanes_.size() > 1 && std::ranges::any_of(lanes_, is_silent)) close_stalest_lane();
}

void Link::excuse(Duration pause, LocalTime now) {
    for (Lane& lane : lanes_) lane.last_heard = std::min(lane.last_heard + pause, now);
}

void Link::close_stalest_lane() {
    const ConnectionId stalest = std::ranges::min_element(lanes_, {}, &Lane::last_heard)->connection;
    close_lanes_if([&](const Lane& lane) { return lane.connection == stalest; });
}

void Link::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    const auto lane = std::ranges::find(lanes_, connection, &Lane::connection);
    if (lane == lanes_.end()) return;
    lane->last_heard = last_heard_ = now;
    if (!lane->next_in) bytes = read_offset(*lane, bytes);
    if (!lane->next_in) return;

    const std::uint64_t end = *lane->next_in += bytes.size();
    if (end <= received_) return;
    frames_.feed(bytes.last(static_cast<std::size_t>(end - received_)));
    received_ = end;
}

ByteView Link::read_offset(Lane& lane, ByteView bytes) const {
    const std::size_t taken = std::min(bytes.size(), sizeof received_ - lane.partial_offset.size());
    append(lane.partial_offset, bytes.first(taken));
    if (lane.partial_offset.size() == sizeof received_) {
        const auto offset = ByteReader{lane.partial_offset}.number<std::uint64_t>();
        if (offset > received_) throw DecodeError{"a lane starts past the end of the stream"};
        lane.next_in = offset;
    }
    return bytes.subspan(taken);
}

std::uint64_t Link::take_acknowledgement() {
    return received_ - std::exchange(reported_, received_);
}

void Link::flush() {
    for (Lane& lane : lanes_) {
        send_some(transport_, lane.connection, lane.unsent_greeting);
        if (!lane.unsent_greeting.empty()) continue;
        const ByteView unsent = ByteView{kept_}.subspan(static_cast<std::size_t>(lane.next_out - kept_from_));
        if (!unsent.empty()) lane.next_out += transport_.send(lane.connection, unsent);
    }
}

void Link::acknowledge(std::uint64_t bytes) {
    if (bytes > sent() - acknowledged_) throw DecodeError{"more bytes are acknowledged than were sent"};
    acknowledged_ += bytes;
    if (acknowledged_ - kept_from_ < min_trim) return;

    close_lanes_if([&](const Lane& lane) { return lane.next_out + max_lane_lag < acknowledged_; });
    std::uint64_t needed_from = acknowledged_;
    for (const Lane& lane : lanes_) needed_from = std::min(needed_from, lane.next_out);
    if (needed_from - kept_from_ < kept_.size() / 2) return;
    kept_.erase(kept_.begin(), kept_.begin() + static_cast<std::ptrdiff_t>(needed_from - kept_from_));
    kept_from_ = needed_from;
    // A snapshot's worth of buffer would otherwise stay with every client for the whole match.
    if (kept_.capacity() > 16 * std::max<std::size_t>(kept_.size(), 4 * min_trim)) kept_.shrink_to_fit();
}

}  // namespace instep
