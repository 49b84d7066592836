#include <instep/sim/detail/decode.hpp>

#include "commands.hpp"
#include "explain/search.hpp"
#include "explain/shrink.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// For each failure that a search finds.
constexpr std::chrono::seconds time_to_shrink_findings{60};

std::string to_string(const MatchSize& size) {
    return count_of(size.players, "player") + ", " + count_of(size.ticks, "tick") + " and " +
           count_of(size.inputs, "input");
}

/// The file is made only once there is something to put in it.
void shrink_and_save(const GameUnderTest& game, const Finding& failure, const CheckOptions& options,
                     std::chrono::seconds time, const std::function<NewFile()>& make_file, Console& console) {
    const Rules& rules = *game.rules;
    const Shrunk shrunk = shrink(game, failure, options, time);
    NewFile file = make_file();
    const std::string path = path_to_utf8(file.path());
    save_test_case(rules, shrunk.inputs, failure, std::move(file));

    const MatchSize size = size_of(rules, shrunk.inputs);
    console.text("SHRUNK  " + path + ": " + to_string(size) + ", from " + to_string(size_of(rules, failure.inputs)) +
                 list_entries(rules, shrunk.inputs) +
                 (shrunk.is_minimal ? "" : "\n  time ran out; `shrink` on this file may remove more"));
    console.event("shrunk", {{"file", path},
                             {"players", size.players},
                             {"ticks", size.ticks},
                             {"inputs", size.inputs},
                             {"minimal", shrunk.is_minimal}});
}

std::uint64_t fresh_seed() {
    std::array<std::byte, sizeof(std::uint32_t)> bytes{};
    random_bytes(bytes);
    return decode<std::uint32_t>(bytes);
}

}  // namespace

int shrink_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    const std::filesystem::path path = path_from_utf8(arguments.paths.front());
    const std::filesystem::path output =
        arguments.output.empty()
            ? path.parent_path() / path_from_utf8(path_to_utf8(path.stem()) + "-shrunk" + std::string{replay_extension})
            : path_from_utf8(arguments.output);
    NewFile{output}.discard();  // So that a name that is taken is refused before the work.

    const CheckOptions options = check_options(arguments, console);
    const Finding failure = examine(game, path, options);
    if (failure.verdict) throw Error{"there is nothing to shrink: `check` finds no fault in " + path_to_utf8(path)};
    console.report(failure.verdict);
    if (failure.is_failure())
        shrink_and_save(game, failure, options, arguments.shrinking_time, [&] { return NewFile{output}; }, console);
    return Verdicts{{failure.verdict}}.exit_status();
}

Verdicts search_for_failures(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    BotMatch match = arguments.match;
    if (!arguments.has_seed) match.seed = fresh_seed();
    const CheckOptions options = check_options(arguments, console);
    const Search search = search_seeds(game, match, options, arguments.searching_time, arguments.jobs);

    const std::string& name = game.rules->info().identity.name;
    Verdicts verdicts;
    for (const Finding& finding : search.findings) {
        console.report(verdicts.each.emplace_back(finding.verdict));
        const auto make_file = [&] {
            return NewFile{path_from_utf8(arguments.output), name,
                           "-seed-" + std::to_string(finding.inputs.header.seed) + std::string{replay_extension}};
        };
        if (finding.is_failure()) shrink_and_save(game, finding, options, time_to_shrink_findings, make_file, console);
    }
    const std::string subject =
        name + " with bots, " + count_of(search.seeds, "seed") + " from " + std::to_string(match.seed);
    console.text(verdicts.each.empty() ? "ok      " + subject
                                       : subject + ": " + count_of(verdicts.each.size(), "kind") + " of failure");
    console.event("searched",
                  {{"first_seed", match.seed}, {"seeds", search.seeds}, {"failures", verdicts.each.size()}});
    if (verdicts.each.empty()) verdicts.each.push_back({.subject = subject});
    return verdicts;
}

}  // namespace instep::detail
