#pragma once

#include <optional>
#include <string>
#include <vector>

#include <instep/client/session.hpp>

#include "confirmed_state.hpp"
#include "connector.hpp"
#include "lockstep/bot.hpp"
#include "outbox.hpp"
#include "predictor.hpp"
#include "protocol/messages.hpp"
#include "timeline.hpp"
#include "uplink.hpp"

namespace instep {

/// A client's part in the match, given a link: it follows the server's turns and sends the seat's inputs.
/// Its functions throw if the server breaks the protocol or the game fails.
class MatchClient {
public:
    MatchClient(const Rules& rules, const SessionOptions& options, SessionHost& host);

    /// Starts over on a fresh link, which must live until the next call or `detach`.
    void attach(Link& link);
    /// The session is over. Reports the desyncs that the server never explained.
    void detach();

    /// Reads the frames that the link has ready. `was_away` says that this process was not running when they came.
    [[nodiscard]] std::optional<Ending> read(LocalTime now, bool was_away);
    void send_what_is_due(LocalTime now);
    /// Loads and simulates what has arrived.
    [[nodiscard]] std::optional<Ending> advance(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;

    bool submit(ByteView input);
    /// Sends what is waiting, and a goodbye.
    void say_bye();
    void show(AnyView& view, LocalTime now);

    [[nodiscard]] Status status() const;
    [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
    [[nodiscard]] const ConfirmedState& confirmed() const { return confirmed_; }
    /// Null before the first welcome.
    [[nodiscard]] const DelayMonitor* delays() const { return timeline_ ? &timeline_->delays() : nullptr; }
    [[nodiscard]] Duration round_trip() const { return timeline_ ? timeline_->round_trip() : Duration{}; }
    [[nodiscard]] std::optional<MatchTime> match_time(LocalTime now);
    void add_to(SessionStats& stats) const;

private:
    /// What lasts only as long as a link, from its welcome.
    struct Channel {
        Uplink up;
        ServerPulseCodec down;
        std::uint64_t consumed = 0;
        std::size_t awaited_notices = 0;
        std::optional<End> ending;
        Bytes result;
    };

    void read_pulse(const Frame& frame, LocalTime now, bool was_away);
    [[nodiscard]] std::optional<Ending> read_message(const Message& message, LocalTime now);
    void on_welcome(const Welcome& welcome, LocalTime now);
    void on_server_restart(const Welcome& welcome);

    [[nodiscard]] LocalTime pulse_due() const;
    [[nodiscard]] bool has_room_for_input() const;
    bool queue_input(ByteView input);
    [[nodiscard]] bool can_step() const;
    [[nodiscard]] bool has_finished() const;
    [[nodiscard]] Ending finish();
    [[nodiscard]] Tick ticks_to_predict(Tick confirmed) const;
    void load();
    void step();

    const Rules& rules_;
    SessionHost& host_;
    Tick prediction_window_;

    Link* link_ = nullptr;
    std::optional<Channel> channel_;
    std::optional<Welcome> welcome_;
    std::optional<Timeline> timeline_;
    /// It stays true while a restarted server waits for its players.
    bool has_match_started_ = false;
    ServerPulse pulse_;
    LocalTime last_sent_;

    Outbox outbox_;
    /// A clock tick.
    Tick last_input_tick_ = 0;
    std::optional<Bot> bot_;
    ConfirmedState confirmed_;
    std::optional<Tick> playout_tick_;
    /// Made by the first view, so that a headless client never predicts.
    std::optional<Predictor> predictor_;
    /// The confirmed tick and hash that go with the predictor's states.
    std::pair<Tick, std::uint64_t> shown_;

    std::vector<Tick> unexplained_desyncs_;
    SessionStats stats_;
};

}  // namespace instep
