#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include <instep/sim/detail/rules.hpp>

#include "protocol/job.hpp"
#include "protocol/link.hpp"
#include "protocol/messages.hpp"
#include "protocol/tick_messages.hpp"
#include "protocol/transfer.hpp"

namespace instep {

/// What a client writes to one link: pulses, inputs, and the state that each desync left it with.
class Uplink {
public:
    /// `link` must outlive it.
    Uplink(const Rules& rules, Link& link) : rules_{rules}, link_{link} { append(last_input_, rules.neutral_input()); }

    void send_pulse(Duration round_trip, std::optional<InputUpdate> update = {}) {
        link_.send(codec_.write(
            {link_.take_acknowledgement(), std::chrono::round<std::chrono::milliseconds>(round_trip), update}));
    }

    void send_input(Duration round_trip, Tick tick, ByteView input) {
        rules_.guess_input(last_input_, last_input_);
        if (std::ranges::equal(input, last_input_)) return send_pulse(round_trip, InputUpdate{tick});
        last_input_.assign(input.begin(), input.end());
        send_pulse(round_trip, InputUpdate{tick, input});
    }

    void send_mismatch(Tick tick, const Bytes& snapshot, JobRunner& jobs) {
        link_.send(Mismatch{tick});
        owed_.emplace_back(jobs, [copy = snapshot] { return pack_state(copy); });
    }

    void send_bye() { link_.send(Bye{}); }

    /// Adds as much of the states that are owed as fits.
    void upload(LocalTime now) {
        if (!upload_ && !owed_.empty() && owed_.front().is_done()) {
            upload_.emplace(owed_.front().get());
            owed_.pop_front();
        }
        if (!upload_) return;
        window_.observe(link_, now);
        if (upload_->send_some(link_, window_)) upload_.reset();
    }

    void flush() { link_.flush(); }

private:
    /// 100 ms of a 5 Mbit/s line.
    static constexpr std::size_t first_window = std::size_t{64} << 10U;

    const Rules& rules_;
    Link& link_;
    ClientPulseCodec codec_;
    Bytes last_input_;
    std::deque<JobResult<std::shared_ptr<const PackedState>>> owed_;
    std::optional<StateSender> upload_;
    TransferWindow window_{first_window};
};

}  // namespace instep
