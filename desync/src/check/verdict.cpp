#include <instep/desync/detail/verdict.hpp>

#include <algorithm>
#include <ostream>

#include "os/program.hpp"
#include "protocol/text.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

bool has_divergence(const Verdict& verdict) {
    return verdict.divergence.has_value();
}

bool is_well(const Verdict& verdict) {
    return static_cast<bool>(verdict);
}

}  // namespace

Verdicts::operator bool() const {
    return !each.empty() && std::ranges::all_of(each, is_well);
}

int Verdicts::exit_status() const {
    if (std::ranges::any_of(each, has_divergence)) return exit_desync;
    return *this ? exit_in_sync : exit_failure;
}

std::string to_string(const Divergence& divergence) {
    return "at tick " + std::to_string(divergence.tick) + (divergence.is_tick_exact ? ", " : " or later, ") +
           divergence.summary + format_fields(divergence.diff, divergence.left_name, divergence.right_name) +
           (divergence.likely_cause.empty() ? "" : "\n  likely cause: " + divergence.likely_cause);
}

std::string to_string(const Verdict& verdict) {
    std::string text;
    if (verdict.divergence) {
        text = "DESYNC  " + verdict.subject + ": " + to_string(*verdict.divergence);
    } else if (!verdict.error.empty()) {
        text = "ERROR   " + verdict.error;
    } else {
        const auto ticks = static_cast<std::uint64_t>(verdict.tick - verdict.first_tick);
        text = "ok      " + verdict.subject + ": " + count_of(ticks, "tick") + ", hash " + hash_text(verdict.hash);
    }
    if (verdict.truncated) text += "\n  truncated after tick " + std::to_string(verdict.tick);
    for (const std::string& note : verdict.notes) text += "\n  " + note;
    return text;
}

std::string summarize(const Verdicts& verdicts) {
    const auto well = std::ranges::count_if(verdicts.each, is_well);
    const auto desyncs = std::ranges::count_if(verdicts.each, has_divergence);
    const auto errors = std::ssize(verdicts.each) - well - desyncs;
    std::string text = count_of(verdicts.each.size(), "replay") + ": " + std::to_string(well) + " ok";
    if (desyncs > 0) text += ", " + std::to_string(desyncs) + " with a desync";
    if (errors > 0) text += ", " + std::to_string(errors) + " with an error";
    return text;
}

std::ostream& operator<<(std::ostream& stream, const Verdict& verdict) {
    return stream << to_string(verdict);
}

std::ostream& operator<<(std::ostream& stream, const Verdicts& verdicts) {
    for (const Verdict& verdict : verdicts.each) {
        if (!verdict) stream << verdict << '\n';
    }
    return stream << summarize(verdicts);
}

}  // namespace instep
