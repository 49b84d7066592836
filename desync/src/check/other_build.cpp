#include "other_build.hpp"

#include <array>
#include <cstdlib>
#include <fstream>

#include <instep/desync/trace.hpp>
#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

#include "os/new_file.hpp"
#include "protocol/build.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "state/migrate.hpp"
#include "state/value_text.hpp"
#include "temporary_path.hpp"

namespace instep::detail {
namespace {

constexpr const char* platform_causes =
    "C++ leaves something here to the platform: two draws in one expression, std::sort with ties, an unordered "
    "container, floating point, the sign of char or the width of long";

/// The command is the user's own, so the shell is meant to interpret it. The paths are quoted.
void run_in_shell(const std::string& command, const std::filesystem::path& input, const std::filesystem::path& output) {
#ifdef _WIN32
    // cmd.exe strips the outer quotes, and no file name can contain one.
    const std::wstring line =
        L'"' + path_from_utf8(command).native() + L" < \"" + input.native() + L"\" > \"" + output.native() + L"\"\"";
    const int status = _wsystem(line.c_str());
#else
    const auto quote = [](const std::filesystem::path& path) {
        std::string word = "'";
        for (const char letter : path.native()) word += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
        return word + "'";
    };
    const std::string line = command + " < " + quote(input) + " > " + quote(output);
    const int status = std::system(line.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
#endif
    if (status != 0) throw Error{"the command `" + command + "` failed"};
}

Divergence differing_fields(const GameInfo& ours, const GameInfo& theirs, Divergence divergence) {
    divergence.summary += " has other fields, so a server would refuse it";
    for (const std::string& change : schema_changes(ours.state, theirs.state))
        divergence.summary += "\n  there, " + change;
    divergence.likely_cause =
        "a member is a long or a size_t, whose width varies, or the builds have different sources";
    return divergence;
}

std::optional<Divergence> judge(const Rules& rules, const TraceRequest& request, const TraceAnswer& answer) {
    const auto simulation = rules.load(request.snapshot);
    const std::string build = escape_bytes(answer.build);
    Divergence divergence{.check = "build", .tick = simulation->tick(), .summary = build};

    GameIdentity identity = answer.game.identity;
    const bool has_same_fields =
        std::exchange(identity.fingerprint, request.identity.fingerprint) == request.identity.fingerprint;
    const std::string mismatch = describe_mismatch(request.identity, "this build", identity, build);
    if (!mismatch.empty()) throw Error{escape_bytes(mismatch)};
    if (!has_same_fields) return differing_fields(rules.info(), answer.game, divergence);
    if (answer.agreed >= request.turns.size()) return std::nullopt;

    for (std::size_t index = 0; index <= answer.agreed; ++index) simulation->step(request.turns[index]);
    divergence.tick = simulation->tick();
    divergence.likely_cause = platform_causes;
    if (answer.state.empty()) {
        divergence.summary += " fails: " + escape_bytes(answer.failure);
        return divergence;
    }
    Bytes state;
    simulation->save(state);
    divergence.summary += " differs from this build (" + build_description() + ')';
    divergence.left_name = "here";
    divergence.right_name = "there";
    divergence.diff = diff_states(rules.info().state, state, answer.state);
    return divergence;
}

}  // namespace

TraceAnswer ask_build(const std::string& command, const TraceRequest& request) {
    const TemporaryPath input{std::filesystem::temp_directory_path()};
    const TemporaryPath output{std::filesystem::temp_directory_path()};
    {
        const NewFile reserved{output.path()};
        NewFile file{input.path()};
        file.write(bytes_of(trace_mark));
        file.write(encode(request));
    }
    run_in_shell(command + " trace", input.path(), output.path());

    std::string printed(static_cast<std::size_t>(std::filesystem::file_size(output.path())), '\0');
    std::ifstream{output.path(), std::ios::binary}.read(printed.data(), std::ssize(printed));
    const std::size_t mark = printed.find(trace_mark);
    if (mark == std::string::npos) throw Error{"`" + command + "` is not a desync tool of this version of Instep"};
    return decode<TraceAnswer>(bytes_of(printed).subspan(mark + trace_mark.size()));
}

void compare_with_builds(const std::vector<std::string>& commands, const Rules& rules, const MatchInputs& inputs,
                         std::span<const std::uint64_t> hashes, Verdict& verdict) {
    if (commands.empty() || verdict.divergence) return;
    TraceRequest request{.identity = rules.info().identity, .turns = inputs.turns};
    request.hashes.assign(hashes.begin() + 1, hashes.end());
    inputs.start(rules)->save(request.snapshot);
    for (const std::string& command : commands) {
        const TraceAnswer answer = ask_build(command, request);
        verdict.divergence = judge(rules, request, answer);
        if (verdict.divergence) return;
        verdict.notes.push_back("the same on every tick: " + escape_bytes(answer.build));
    }
}

}  // namespace instep::detail
