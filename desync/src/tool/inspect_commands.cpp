#include <limits>
#include "state/document.hpp"

#include <fmt/format.h>

#include <instep/common/value_json.hpp>

#include "check/compare.hpp"
#include "commands.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

int show_report(ReplayReader report, Console& console) {
    const StateDiff diff = diff_report(report, std::numeric_limits<std::size_t>::max());
    const ClientEvidence evidence = report.evidence().value_or(ClientEvidence{});
    if (console.is_json()) {
        console.event("desync",
                      with_diff({{"file", report.name()}, {"tick", evidence.tick}}, diff, "server", "client"));
    }
    console.text(format_desync(evidence.tick, evidence.seat, evidence.build, diff));
    if (diff.total == 0) console.text("  the client's state equals the server's, so its claim was false");
    return diff.total > 0 ? exit_desync : exit_in_sync;
}

Bytes state_to_dump(const Rules& rules, ReplayReader& replay, Tick tick, bool wants_client) {
    if (wants_client) {
        const auto& evidence = replay.evidence();
        if (!evidence || evidence->state.empty()) throw Error{replay.name() + " holds no client's state"};
        if (tick != evidence->tick) throw Error{"the client's state is of tick " + std::to_string(evidence->tick)};
        return evidence->state;
    }
    if (auto state = recorded_state(rules, replay, tick)) return std::move(*state);
    const std::string mismatch =
        describe_mismatch(rules.info().identity, "this build", replay.header().game.identity, "the replay");
    throw Error{"cannot reproduce tick " + std::to_string(tick) + " of " + replay.name() + ": " +
                (mismatch.empty() ? "this build gives another hash" : escape_bytes(mismatch)) +
                "; any build can dump its keyframe at --tick " + std::to_string(replay.keyframe_before(tick))};
}

}  // namespace

int diff_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    const std::filesystem::path left = path_from_utf8(arguments.paths.front());
    if (arguments.paths.size() == 1) return show_report(ReplayReader{left}, console);
    const std::size_t keep = arguments.all_fields ? std::numeric_limits<std::size_t>::max() : fields_shown;
    const Verdicts verdicts{{diff_replays(*game.rules, left, path_from_utf8(arguments.paths.back()), keep)}};
    console.report(verdicts.each.front());
    return verdicts.exit_status();
}

int dump_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    ReplayReader replay{path_from_utf8(arguments.paths.front())};
    const Tick tick = arguments.tick ? *arguments.tick : replay.last_tick();
    const Bytes state = state_to_dump(*game.rules, replay, tick, arguments.client);
    const Schema& schema = replay.header().game.state;
    if (console.is_json()) {
        // Not through `event`, whose document tree would take twenty times a large state's memory.
        console.print(fmt::format(R"({{"event":"state","tick":{},"hash":"{}","state":{}}})", tick,
                                  hash_text(hash_snapshot(schema, state)),
                                  to_json(schema, state, JsonStyle::one_line, JsonEnums::names)));
    } else {
        console.text(to_json(schema, state, JsonStyle::indented, JsonEnums::names));
    }
    return exit_in_sync;
}

int info_command(const GameUnderTest& /*game*/, const Arguments& arguments, Console& console) {
    ReplayReader replay{path_from_utf8(arguments.paths.front())};
    const MatchHeader& header = replay.header();
    const GameIdentity& identity = header.game.identity;
    Fields fields{
        {"game", identity.name},
        {"version", identity.version},
        {"simulation_revision", identity.simulation_revision},
        {"fingerprint", hash_text(identity.fingerprint)},
        {"match", header.match},
        {"build", header.build},
        {"seed", header.seed},
        {"tick_rate", header.tick_rate},
        {"settings", RawJson{to_json(header.game.settings, header.settings, JsonStyle::one_line, JsonEnums::names)}},
        {"first_tick", replay.first_tick()},
        {"last_tick", replay.last_tick()},
        {"truncated", replay.is_cut_short()}};
    if (const auto& evidence = replay.evidence()) {
        fields.emplace_back("desync_tick", evidence->tick);
        if (evidence->seat) fields.emplace_back("seat", *evidence->seat);
        fields.emplace_back("player", evidence->player);
        fields.emplace_back("client_build", evidence->build);
    }
    constexpr std::size_t name_width = 21;
    for (const Field& field : fields) {
        console.text(field.name + std::string(name_width - field.name.size(), ' ') + json_value(field.value));
    }
    console.event("info", fields);
    return exit_in_sync;
}

}  // namespace instep::detail
