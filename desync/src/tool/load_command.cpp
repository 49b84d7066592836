#include "commands.hpp"
#include "load/load.hpp"
#include "os/program.hpp"

namespace instep::detail {

int load_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    LoadOptions options = arguments.load;
    options.password = environment_variable("INSTEP_PASSWORD").value_or("");
    const LoadResult result = run_load(*game.rules, options);

    const Fields counts{
        {"joins", result.joins}, {"turns", result.turns}, {"desyncs", result.desyncs}, {"failures", result.failures}};
    console.event("finished", counts);
    std::string summary;
    for (const Field& count : counts)
        summary += (summary.empty() ? "" : ", ") + json_value(count.value) + " " + count.name;
    console.text(summary);

    if (result.failures > 0) console.error("the first client to fail: " + result.first_failure);
    if (result.desyncs > 0) return exit_desync;
    return result.failures > 0 ? exit_failure : exit_in_sync;
}

}  // namespace instep::detail
