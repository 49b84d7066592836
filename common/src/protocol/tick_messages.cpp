#include "tick_messages.hpp"

#include <algorithm>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

using std::chrono::microseconds;

constexpr std::int64_t max_stamp_us = max_match_seconds * std::micro::den;
constexpr std::uint64_t max_round_trip_ms = 60'000;

std::int64_t to_stamp(ServerTime time) {
    return std::chrono::duration_cast<microseconds>(time.time_since_epoch()).count();
}

/// `base + step`, which must lie from 0 to `limit`, as `base` does.
std::int64_t step_within(std::int64_t base, std::int64_t step, std::int64_t limit) {
    if (step < -base || step > limit - base) throw DecodeError{"a time stamp or a tick is out of range"};
    return base + step;
}

}  // namespace

Frame ServerPulseCodec::write(const ServerPulse& pulse) {
    {
        ByteWriter out{body_};
        const std::int64_t sent_us = to_stamp(pulse.sent);
        out.varint(pulse.acknowledged);
        out.signed_varint(sent_us - last_sent_us_ - period_us_);
        last_sent_us_ = sent_us;
        out.varint(pulse.arrivals.size());
        for (const ServerTime arrival : pulse.arrivals)
            out.varint(std::max<std::int64_t>(sent_us - to_stamp(arrival), 0));
        if (pulse.update) {
            out.varint(pulse.update->consumed);
            out.number(pulse.update->hash);
            out.bytes(pulse.update->turn);
        }
    }
    return {pulse.update ? FrameKind::tick : FrameKind::pulse, body_};
}

void ServerPulseCodec::read(const Frame& frame, ServerPulse& pulse) {
    ByteReader in{frame.body};
    pulse.acknowledged = in.varint();
    last_sent_us_ = step_within(last_sent_us_ + period_us_, in.signed_varint(), max_stamp_us);
    pulse.sent = ServerTime{microseconds{last_sent_us_}};

    pulse.arrivals.clear();
    for (std::uint64_t count = in.varint(); count > 0; --count) {
        const std::int64_t age_us = step_within(0, static_cast<std::int64_t>(in.varint()), last_sent_us_);
        pulse.arrivals.push_back(pulse.sent - microseconds{age_us});
    }

    pulse.update.reset();
    if (frame.kind == FrameKind::pulse) return in.expect_end();
    TurnUpdate& update = pulse.update.emplace();
    update.consumed = in.varint();
    update.hash = in.number<std::uint32_t>();
    update.turn = in.rest();
}

Frame ClientPulseCodec::write(const ClientPulse& pulse) {
    {
        ByteWriter out{body_};
        out.varint(pulse.acknowledged);
        out.varint(pulse.round_trip.count());
        if (pulse.update) {
            out.varint(pulse.update->tick - last_tick_);
            last_tick_ = pulse.update->tick;
            out.bytes(pulse.update->input);
        }
    }
    return {pulse.update ? FrameKind::tick : FrameKind::pulse, body_};
}

ClientPulse ClientPulseCodec::read(const Frame& frame) {
    ByteReader in{frame.body};
    ClientPulse pulse;
    pulse.acknowledged = in.varint();
    pulse.round_trip = std::chrono::milliseconds{std::min(in.varint(), max_round_trip_ms)};
    if (frame.kind == FrameKind::pulse) {
        in.expect_end();
        return pulse;
    }
    last_tick_ +=
        step_within(0, static_cast<std::int64_t>(in.varint()), max_match_seconds * max_tick_rate - last_tick_);
    if (in.rest().size() > max_input_bytes) throw DecodeError{"an input is longer than 1 KiB"};
    pulse.update = InputUpdate{last_tick_, in.rest()};
    return pulse;
}

}  // namespace instep
