#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/state_diff.hpp>

namespace instep {

/// The first tick on which two runs that should agree did not.
struct Divergence {
    /// One word for what was compared, such as "recording", "twin" or "build". docs/check.md lists them.
    std::string check;
    Tick tick = 0;
    /// What happened, as a clause: "a twin run differs".
    std::string summary;
    std::string left_name;
    std::string right_name;
    /// Empty if the two states could not both be had.
    StateDiff diff;
    std::string likely_cause;
    /// False if only keyframes could be compared, so that `tick` is the first after the last that agreed.
    bool is_tick_exact = true;

    enum class Kind : std::uint8_t {
        two_runs,        ///< They gave different outcomes.
        bad_snapshot,    ///< One run's state does not save or load properly.
        unsaved_member,  ///< One run changed a member that its snapshot lacks.
        overflow,
        report  ///< Only a report's two states show it.
    };
    Kind kind = Kind::two_runs;

    /// The path of the first field that differs, or empty.
    [[nodiscard]] std::string field() const { return diff.fields.empty() ? "" : diff.fields.front().path; }
};

/// The result of examining one match. It is true if all is well and prints itself, so `CHECK(verdict)` is a whole test.
struct Verdict {
    /// A file's path, or what was played.
    std::string subject;
    Tick first_tick = 0;
    /// The last tick reached, and the hash of its state.
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// The file was cut short, and sound as far as it went.
    bool truncated = false;
    std::optional<Divergence> divergence;
    /// Why no answer could be given, as one line that names the file. Damage is an error, never a divergence.
    std::string error;
    /// Lines for the reader.
    std::vector<std::string> notes;

    explicit operator bool() const { return !divergence && error.empty(); }
};

/// True if it is not empty and each of them is.
struct Verdicts {
    std::vector<Verdict> each;

    explicit operator bool() const;
    /// `exit_desync` if any has a divergence, or else `exit_failure` if any has an error.
    [[nodiscard]] int exit_status() const;
};

/// These have no line break at the end.
[[nodiscard]] std::string to_string(const Divergence& divergence);
[[nodiscard]] std::string to_string(const Verdict& verdict);

std::ostream& operator<<(std::ostream& stream, const Verdict& verdict);
/// Those that are not well, then a count.
std::ostream& operator<<(std::ostream& stream, const Verdicts& verdicts);
/// Such as "5 replays: 4 ok, 1 with a desync".
[[nodiscard]] std::string summarize(const Verdicts& verdicts);

}  // namespace instep
