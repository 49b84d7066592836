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
/// Of records that the transport has not taken.
constexpr std::size_t max_waiting_bytes = 4096;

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

void Link::add_lane(ConnectionId connection, std::shared_ptr<SecureChannel> channel, LocalTime now) {
    if (lanes_.size() == max_lanes) close_stalest_lane();
    Bytes offset;
    ByteWriter{offset}.number(acknowledged_);
    channel->write_stream(offset);
    lanes_.push_back(
        {.connection = connection, .channel = std::move(channel), .last_heard = now, .next_out = acknowledged_});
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

bool Link::has_lane_heard_since(LocalTime time) const {
    return std::ranges::any_of(lanes_, [&](const Lane& lane) { return lane.last_heard >= time; });
}

bool Link::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    const auto lane = std::ranges::find(lanes_, connection, &Lane::connection);
    if (lane == lanes_.end()) return true;
    lane->channel->feed(bytes);
    while (true) {
        std::optional<ByteView> record;
        try {
            record = lane->channel->read();
        } catch (const DecodeError&) {
            close_lanes_if([&](const Lane& each) { return each.connection == connection; });
            return false;
        }
        if (!record) return true;
        read_record(*lane, *record, now);
    }
}

void Link::read_record(Lane& lane, ByteView record, LocalTime now) {
    lane.last_heard = last_heard_ = now;
    if (!lane.next_in) {
        ByteReader in{record};
        const auto offset = in.number<std::uint64_t>();
        in.expect_end();
        if (offset > received_) throw DecodeError{"a lane starts past the end of the stream"};
        lane.next_in = offset;
        return;
    }
    if (now - std::exchange(lane.overtaken_at, std::nullopt).value_or(now) > min_stall) last_helped_ = now;
    receive({std::exchange(*lane.next_in, *lane.next_in + record.size()), record}, now);
}

void Link::receive(const StreamPart& part, LocalTime now) {
    last_heard_ = now;
    if (part.offset > received_ || received_ - part.offset >= part.bytes.size()) return;
    const std::uint64_t before = std::exchange(received_, part.offset + part.bytes.size());
    frames_.feed(part.bytes.subspan(static_cast<std::size_t>(before - part.offset)));
    for (Lane& lane : lanes_) {
        if (lane.next_in == before) lane.overtaken_at = now;
    }
}

std::uint64_t Link::take_acknowledgement() {
    return received_ - std::exchange(reported_, received_);
}

void Link::flush() {
    for (Lane& lane : lanes_) {
        Bytes& sealed = lane.channel->unsent();
        // A lane that is stuck holds no second copy of the stream.
        if (sealed.size() >= max_waiting_bytes) send_some(transport_, lane.connection, sealed);
        if (sealed.size() >= max_waiting_bytes) continue;
        const ByteView news = ByteView{kept_}.subspan(static_cast<std::size_t>(lane.next_out - kept_from_));
        lane.channel->write_stream(news);
        lane.next_out += news.size();
        send_some(transport_, lane.connection, sealed);
        if (!news.empty() && news.size() < min_trim && sealed.capacity() > 4 * max_waiting_bytes)
            sealed.shrink_to_fit();
    }
}

StreamPart Link::newest_unacknowledged(std::size_t max_bytes) const {
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(sent() - acknowledged_, max_bytes));
    return {sent() - size, ByteView{kept_}.last(size)};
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
