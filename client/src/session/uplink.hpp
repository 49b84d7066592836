#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include <instep/common/link.hpp>
#include <instep/common/tick_messages.hpp>
#include <instep/common/transfer.hpp>
#include <instep/sim/rules.hpp>

namespace instep {

/// What a client writes to one link: pulses, inputs, and the state that a desync left it with.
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
        upload_.emplace(pack_state(jobs, std::make_shared<const Bytes>(snapshot)));
    }

    [[nodiscard]] bool is_uploading() const { return upload_.has_value(); }

    void send_bye() { link_.send(Bye{}); }

    void flush() {
        if (upload_ && upload_->send_some(link_, upload_window)) upload_.reset();
        link_.flush();
    }

private:
    /// Inputs queue behind the upload: this is 100 ms of a 5 Mbit/s line.
    static constexpr std::size_t upload_window = std::size_t{64} << 10U;

    const Rules& rules_;
    Link& link_;
    ClientPulseCodec codec_;
    Bytes last_input_;
    std::optional<StateSender> upload_;
};

}  // namespace instep
