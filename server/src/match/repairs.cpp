#include "repairs.hpp"

#include <string>
#include <utility>

#include <instep/common/text.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr int max_repairs = 3;
/// An upload may be twice the server's state plus this. One tick cannot honestly lead further apart.
constexpr std::size_t upload_margin = std::size_t{1} << 20U;

}  // namespace

bool Repairs::on_mismatch(const ClientInfo& client, Tick tick, LocalTime now) {
    if (upload_ || mismatches_ > max_repairs) throw DecodeError{"a mismatch is reported before the last is repaired"};
    upload_.emplace();
    expects_transfer_ = true;
    Investigation& investigation = open_.emplace_back(table_.header, client, tick);
    if (table_.investigations.try_spend(now)) {
        investigation.gather(table_.header, table_.history);
    } else {
        investigation.give_up("this match has had too many desyncs in the last minutes to look into each");
    }
    return ++mismatches_ <= max_repairs;
}

void Repairs::on_transfer(const Transfer& transfer) {
    if (!upload_ || !std::exchange(expects_transfer_, false)) throw DecodeError{"a state is sent unasked"};
    const bool is_wanted = !open_.empty() && open_.back().awaits_state();
    upload_->begin(transfer, is_wanted ? 2 * table_.history.snapshot().size() + upload_margin : 0);
}

void Repairs::on_chunk(ByteView chunk) {
    if (!upload_) throw DecodeError{"a state is sent unasked"};
    if (auto state = upload_->add(chunk)) take_upload(std::move(*state));
}

void Repairs::abandon_upload() {
    take_upload({});
}

void Repairs::take_upload(PackedState state) {
    upload_.reset();
    if (!open_.empty() && open_.back().awaits_state())
        open_.back().compare_with(std::move(state), table_.rules, table_.host);
}

std::optional<Refusal> Repairs::report(Feed* feed) {
    while (!open_.empty() && open_.front().finding() != nullptr) {
        const Finding finding = *open_.front().finding();
        open_.pop_front();
        if (finding.is_false_claim) {
            return Refusal{Reason::bad_message, "a desync was claimed, but the state is the same as the server's"};
        }
        ++table_.status.desyncs;
        table_.host.on_desync(finding.notice, finding.report);
        if (feed != nullptr) feed->link().send(finding.notice);
        if (open_.empty() && mismatches_ > max_repairs) {
            return Refusal{Reason::keeps_desyncing, "still out of sync after " + std::to_string(max_repairs) +
                                                        " repairs: the server is " +
                                                        quoted(finding.notice.server_build) + " and the client is " +
                                                        quoted(finding.notice.client_build)};
        }
    }
    return std::nullopt;
}

}  // namespace instep
