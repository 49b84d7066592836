#include "records.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

void add_to(MatchProgress& progress, const ClientRecord& client) {
    const auto known = std::ranges::find(progress.clients, client.number, &ClientRecord::number);
    (known == progress.clients.end() ? progress.clients.emplace_back() : *known) = client;
    progress.last_client = std::max(progress.last_client, client.number);
    if (client.seat) std::erase(progress.unclaimed, *client.seat);
}

void add_to(MatchProgress& progress, const LeaveRecord& leave) {
    std::erase_if(progress.clients, [&](const ClientRecord& client) { return client.number == leave.number; });
}

void add_to(MatchProgress& progress, const ClockRecord& clock) {
    progress.clock = clock;
    progress.is_stepping = false;  // A turn that an earlier run did not finish is sealed anew.
}

void add_to(MatchProgress& progress, const CommandRecord& command) {
    append(progress.commands, command.entry);
}

void add_to(MatchProgress& progress, const SealRecord& sealed) {
    progress.last_sealed = sealed;
    progress.is_stepping = true;
}

void add_to(MatchProgress& progress, const StepRecord& step) {
    if (!std::exchange(progress.is_stepping, false)) throw DecodeError{"a step has no turn"};
    ++progress.tick;
    progress.hash = step.hash;
    progress.consumed = progress.last_sealed.consumed;
    progress.commands.clear();
}

void add_to(MatchProgress& progress, const MatchEnding& ending) {
    progress.ending = ending;
}

}  // namespace

void MatchProgress::apply(const JournalRecord& record) {
    std::visit([this](const auto& alternative) { add_to(*this, alternative); }, record);
}

}  // namespace instep
