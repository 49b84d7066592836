#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <instep/sim/error.hpp>

#include "history.hpp"
#include "protocol/job.hpp"
#include "protocol/transfer.hpp"

namespace instep {

/// One state of the match, made ready for the clients that start from it. They share it.
struct Download {
    struct Prepared {
        /// Null if it does not load.
        std::shared_ptr<const PackedState> state;
        std::optional<FieldError> load_error;
    };

    Tick tick = 0;
    LocalTime made;
    JobResult<Prepared> job;
    /// The most that any one client has been sent.
    std::size_t bytes_sent = 0;
    /// Its memory is needed for another state, so its clients must let go of it.
    bool is_withdrawn = false;
};

/// The states that a match's clients are downloading. Their number is limited, however many clients join or stall.
class Downloads {
public:
    /// The references must outlive it.
    Downloads(const Rules& rules, const History& history, JobRunner& jobs, int tick_rate)
        : rules_{rules}, history_{history}, jobs_{jobs}, tick_rate_{tick_rate} {}

    /// A state from tick `first` to tick `last`, and as near to `last` as is cheap. Null if there is none yet.
    [[nodiscard]] std::shared_ptr<Download> request(Tick first, Tick last, LocalTime now);
    /// Frees those that nobody is downloading.
    void prune(LocalTime now);

private:
    [[nodiscard]] std::shared_ptr<Download> newest_within(Tick first, Tick last) const;
    void collect_resimulated(LocalTime now);
    [[nodiscard]] bool is_full() const;
    [[nodiscard]] bool withdraw_slowest(LocalTime now);
    [[nodiscard]] std::shared_ptr<Download> prepare(Tick tick, LocalTime now);

    const Rules& rules_;
    const History& history_;
    JobRunner& jobs_;
    int tick_rate_;
    std::vector<std::shared_ptr<Download>> downloads_;
    /// A state that no checkpoint holds, for a delayed spectator's repair. It joins the others once it is ready.
    std::shared_ptr<Download> resimulating_;
    /// A checkpoint from which re-simulating has failed, so that it is not tried again.
    std::optional<Tick> bad_checkpoint_;
};

}  // namespace instep
