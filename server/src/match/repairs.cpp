#include "repairs.hpp"

#include <string>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr int repairs_at_once = 3;
constexpr Duration time_per_repair = 20s;
/// Each is a whole state in the client's memory.
constexpr std::size_t max_owed_uploads = 4;
/// Long enough for a client to compress the largest state.
constexpr Duration upload_patience = 20s;

}  // namespace

Repairs::Repairs(const MatchContext& match, const ClientInfo& client, LocalTime now)
    : match_{match}, client_{client}, joined_{now}, repairs_{repairs_at_once, time_per_repair} {}

bool Repairs::on_mismatch(Tick tick, LocalTime now) {
    if (is_past_repair_) throw DecodeError{"a mismatch is reported before the last is repaired"};
    const bool is_established = client_.seat && now - joined_ >= DesyncQuota::time_to_establish;
    const bool is_first = !std::exchange(has_claimed_, true);
    if (owed_.empty()) last_progress_ = now;
    owed_.push_back(
        open_.emplace_back(std::make_shared<Investigation>(match_, client_, tick, is_established, is_first)));
    is_past_repair_ = owed_.size() > max_owed_uploads || !repairs_.try_spend(now);
    return !is_past_repair_;
}

void Repairs::on_transfer(const Transfer& transfer) {
    if (owed_.empty()) throw DecodeError{"a state is sent unasked"};
    upload_.begin(transfer, owed_.front()->max_state_bytes());
}

void Repairs::on_chunk(ByteView chunk, LocalTime now) {
    if (owed_.empty()) throw DecodeError{"a state is sent unasked"};
    last_progress_ = now;
    if (auto state = upload_.add(chunk)) {
        owed_.front()->take_state(std::move(*state));
        owed_.pop_front();
    }
}

void Repairs::give_up_waiting(const char* note) {
    for (const auto& investigation : owed_) investigation->give_up(note);
    upload_.discard();
}

void Repairs::abandon_uploads() {
    give_up_waiting("the connection ended before the client's state arrived");
    owed_.clear();
    upload_ = {};
}

void Repairs::hurry() {
    for (const auto& investigation : open_) investigation->hurry();
}

std::optional<Refusal> Repairs::advance(Link* link, LocalTime now) {
    if (open_.empty()) return std::nullopt;
    if (now - last_progress_ > upload_patience) give_up_waiting("the client's state did not arrive");
    for (const auto& investigation : open_) static_cast<void>(investigation->advance(now));

    while (const Finding* ready = open_.empty() ? nullptr : open_.front()->advance(now)) {
        const Finding finding = *ready;
        open_.pop_front();
        if (finding.verdict == Finding::Verdict::false_claim) {
            return Refusal{Reason::bad_message, "a desync was claimed, but the state that came does not show one"};
        }
        announce(finding);
        if (link != nullptr) link->send(finding.notice);
        if (open_.empty() && is_past_repair_) {
            return Refusal{Reason::keeps_desyncing, "out of sync again and again: the server is " +
                                                        quoted(finding.notice.server_build) + " and the client is " +
                                                        quoted(finding.notice.client_build) +
                                                        "; were both built from the same source?"};
        }
    }
    return std::nullopt;
}

void Repairs::announce(const Finding& finding) {
    if (finding.verdict != Finding::Verdict::confirmed) {
        return match_.observer.on_unconfirmed_desync(client_, finding.notice);
    }
    match_.sequencer.count_desync();
    match_.observer.on_desync(client_, finding.notice, finding.report);
}

}  // namespace instep
