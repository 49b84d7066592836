#include "other_process.hpp"

#include <fstream>
#include <sstream>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

#include "os/new_file.hpp"
#include "os/process.hpp"
#include "protocol/text.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// Such as `, first in rows[0]: "ab" here and "ab\x0d" there`.
std::string first_difference(const DescribedValue& ours, ByteView theirs) {
    try {
        const FieldDifference field = diff_states(ours.schema, ours.bytes, theirs).fields.at(0);
        return ", first in " + field.path + ": " + field.left + " here and " + field.right + " there";
    } catch (const DecodeError&) {
        return ", which has other fields";
    }
}

}  // namespace

TraceFiles::TraceFiles(const TraceRequest& request) : folder_{std::filesystem::temp_directory_path()} {
    std::filesystem::create_directory(folder());
    std::filesystem::permissions(folder(), std::filesystem::perms::owner_all);
    NewFile file{folder() / request_name};
    file.write(bytes_of(trace_mark));
    file.write(encode(request));
}

TraceAnswer TraceFiles::answer(const std::string& message) const {
    const std::string printed = read_file(folder() / answer_name);
    const std::size_t mark = printed.find(trace_mark);
    if (mark == std::string::npos) throw NoAnswer{message, printed.contains(playing_mark)};
    ByteReader in{bytes_of(printed).subspan(mark + trace_mark.size())};
    return decode<TraceAnswer>(in.bytes(in.number<std::uint32_t>()));
}

TraceRequest request_for(const MatchInputs& inputs) {
    return {.identity = inputs.header.game.identity,
            .snapshot = inputs.snapshot,
            .seed = inputs.header.seed,
            .tick_rate = inputs.header.tick_rate,
            .settings = inputs.header.settings,
            .turns = inputs.turns};
}

TraceAnswer ask_process(const std::string& command, const TraceRequest& request) {
    const TraceFiles files{request};
    if (!command.empty()) {
        const bool has_succeeded = run_in_shell(command + " trace", files.folder() / TraceFiles::request_name,
                                                files.folder() / TraceFiles::answer_name);
        return files.answer(has_succeeded ? '`' + command + "` is not a desync tool of this version of Instep"
                                          : "the command `" + command + "` failed");
    }
    try {
        rerun_this_program({trace_variable, files.folder()});
    } catch (const std::exception& failure) {
        throw NoAnswer{failure.what(), false};
    }
    return files.answer("this program gave no answer when it was started again");
}

void require_same_game(const Rules& rules, const TraceAnswer& answer) {
    const GameIdentity& ours = rules.info().identity;
    GameIdentity theirs = answer.game.identity;
    std::string mismatch = describe_mismatch(ours, "this build", theirs, answer.label);
    if (mismatch.empty()) return;
    theirs.content_hash = ours.content_hash;
    if (theirs == ours) mismatch += first_difference(rules.described_content(), answer.content);
    throw Error{escape_bytes(mismatch)};
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream{path, std::ios::binary}.rdbuf();
    return std::move(text).str();
}

}  // namespace instep::detail
