#include <fstream>

#include <instep/desync/detail/verify.hpp>

#include "check/guarded_verdict.hpp"
#include "check/inputs.hpp"
#include "check/rerecord.hpp"
#include "commands.hpp"
#include "junit.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"

namespace instep::detail {
namespace {

std::vector<std::filesystem::path> replays_named_by(const Arguments& arguments) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(arguments.paths.size());
    for (const std::string& path : arguments.paths) paths.push_back(path_from_utf8(path));
    return find_replays(paths);
}

Progress progress_on(Console& console) {
    return Progress{[&console](double share) { console.progress(share); }};
}

int conclude(const GameUnderTest& game, const Arguments& arguments, const Verdicts& verdicts, Console& console) {
    if (verdicts.each.size() > 1 && !arguments.paths.empty()) console.text(summarize(verdicts));
    if (!arguments.junit.empty()) {
        std::ofstream file{path_from_utf8(arguments.junit), std::ios::binary};
        file << junit_xml(game.rules->info().identity.name + " replays", verdicts) << std::flush;
        if (!file) throw Error{"cannot write " + arguments.junit};
    }
    return verdicts.exit_status();
}

}  // namespace

CheckOptions check_options(const Arguments& arguments, Console& console) {
    // As in `verify --junit *.replay`, where the first replay would be taken for the output and lost.
    if (arguments.junit.ends_with(replay_extension)) throw Error{"--junit names a file to write, not a replay"};
    return {.against = arguments.against, .on_progress = [&console](double share) { console.progress(share); }};
}

int verify_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    const BatchOptions options{.check = check_options(arguments, console),
                               .threads = arguments.jobs,
                               .on_verdict = [&](const Verdict& verdict) { console.report(verdict); }};
    return conclude(game, arguments, verify_all(game, replays_named_by(arguments), options), console);
}

int check_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    if (arguments.searching_time.count() > 0)
        return conclude(game, arguments, search_for_failures(game, arguments, console), console);
    const CheckOptions options = check_options(arguments, console);
    Verdicts verdicts;
    if (arguments.paths.empty()) console.report(verdicts.each.emplace_back(check(game, arguments.match, options)));
    for (const auto& file : replays_named_by(arguments)) {
        console.report(verdicts.each.emplace_back(check(game, file, options)));
    }
    return conclude(game, arguments, verdicts, console);
}

int record_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    const std::filesystem::path path = path_from_utf8(arguments.paths.front());
    const Progress progress = progress_on(console);
    const MatchInputs inputs = play_bots(*game.rules, arguments.match, progress.part(0, 0.3));
    record(*game.rules, inputs, NewFile{path},
           {.keyframe_interval = arguments.keyframe_interval, .progress = progress.part(0.3, 0.7)});
    const Verdicts verdicts{{verify(game, path, {.on_progress = progress.part(0.7, 1)})}};
    console.report(verdicts.each.front());
    return verdicts.exit_status();
}

int rerecord_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    int status = exit_in_sync;
    for (const auto& path : replays_named_by(arguments)) {
        const std::string file = path_to_utf8(path);
        Rerecording result;
        const Verdict attempt =
            guarded_verdict(file, [&](Verdict&) { result = rerecord(*game.rules, path, progress_on(console)); });
        if (!attempt) {
            console.error(attempt.error);
            status = exit_failure;
            continue;
        }
        Fields fields{{"file", file}, {"rewritten", result.rewritten}, {"field_changes", result.field_changes}};
        if (const auto& change = result.first_change) {
            fields.emplace_back("tick", change->tick);
            fields = with_diff(fields, change->diff, "was", "now");
        }
        console.text(to_string(result, file));
        console.event("rerecorded", fields);
    }
    return status;
}

}  // namespace instep::detail
