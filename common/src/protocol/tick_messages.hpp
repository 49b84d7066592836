#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include <instep/common/detail/time.hpp>

#include "framing.hpp"

/// The messages that go out on every tick. Each is coded against the one before it, so a link has one codec for each
/// direction at each end. Reading throws `DecodeError`, and views point into the frame.
namespace instep {

/// With no tick to send, a pulse goes out this often, to keep the clock estimate fed and TCP's fast recovery working.
inline constexpr Duration idle_pulse_interval = std::chrono::milliseconds{16};
/// Between the ticks of a slow match, a pulse fills any gap this long.
inline constexpr Duration longest_pulse_gap = std::chrono::milliseconds{60};

struct TurnUpdate {
    /// How many more of the recipient's inputs are now in turns.
    std::uint64_t consumed = 0;
    /// The low half of the hash of the state that the turn leads to.
    std::uint32_t hash = 0;
    ByteView turn;
};

struct ServerPulse {
    /// How many more bytes of the client's stream have arrived.
    std::uint64_t acknowledged = 0;
    /// Whole microseconds, as are the arrivals.
    ServerTime sent;
    /// When each of the client's next pulses arrived.
    std::vector<ServerTime> arrivals;
    std::optional<TurnUpdate> update;
};

class ServerPulseCodec {
public:
    explicit ServerPulseCodec(int tick_rate) : period_us_{std::micro::den / tick_rate} {}

    /// The frame is valid until the next call.
    [[nodiscard]] Frame write(const ServerPulse& pulse);
    void read(const Frame& frame, ServerPulse& pulse);

private:
    std::int64_t period_us_;
    std::int64_t last_sent_us_ = 0;
    Bytes body_;
};

struct InputUpdate {
    /// The clock tick that the input is meant for. It never decreases.
    Tick tick = 0;
    /// Empty if the input is `guess()` of the one before it on this link.
    ByteView input;
};

struct ClientPulse {
    /// How many more bytes of the server's stream have arrived.
    std::uint64_t acknowledged = 0;
    /// As the client measures it, for the server's metrics.
    std::chrono::milliseconds round_trip{};
    std::optional<InputUpdate> update;
};

class ClientPulseCodec {
public:
    /// The frame is valid until the next call.
    [[nodiscard]] Frame write(const ClientPulse& pulse);
    [[nodiscard]] ClientPulse read(const Frame& frame);

private:
    Tick last_tick_ = 0;
    Bytes body_;
};

}  // namespace instep
