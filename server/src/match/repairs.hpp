#pragma once

#include <deque>
#include <optional>

#include "feed.hpp"
#include "investigation.hpp"
#include "table.hpp"

namespace instep {

/// One client's desyncs: takes its claims and its uploads, and tells both sides what was found.
/// The functions that take a client's word throw `DecodeError` if it comes out of order.
class Repairs {
public:
    explicit Repairs(Table& table) : table_{table} {}

    /// False if the client has used up its repairs.
    [[nodiscard]] bool on_mismatch(const ClientInfo& client, Tick tick, LocalTime now);
    void on_transfer(const Transfer& transfer);
    void on_chunk(ByteView chunk);
    /// The link is gone, and any upload with it.
    void abandon_upload();

    /// Hands finished findings to the host and to `feed`, which may be null. Gives a refusal if one has been earned.
    [[nodiscard]] std::optional<Refusal> report(Feed* feed);
    [[nodiscard]] bool is_idle() const { return open_.empty(); }

private:
    void take_upload(PackedState state);

    Table& table_;
    std::deque<Investigation> open_;
    int mismatches_ = 0;
    bool expects_transfer_ = false;
    std::optional<StateReceiver> upload_;
};

}  // namespace instep
