#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <instep/desync/detail/game_under_test.hpp>
#include <instep/sim/detail/state_diff.hpp>

#include "check/inputs.hpp"
#include "console.hpp"
#include "load/load.hpp"
#include "replay/replay.hpp"

/// The tool's commands. Each returns its exit status, or throws `Error`.
namespace instep::detail {

/// The command line. A command reads only what it declared.
struct Arguments {
    bool json = false;
    std::vector<std::string> paths;

    std::vector<std::string> against;
    std::string junit;
    unsigned jobs = 0;

    /// Zero for one seed.
    std::chrono::seconds searching_time{};
    std::chrono::seconds shrinking_time{600};
    /// A file for `shrink`, and a folder for a search.
    std::string output;
    bool stops_in_debugger = false;

    std::optional<Tick> tick;
    bool client = false;
    bool all_fields = false;

    LoadOptions load;

    BotMatch match;
    bool has_seed = false;
    std::string link = "broadband";
    int frames_per_second = 60;
    std::size_t late_clients = 0;
    bool one_lane = false;
    std::string record;
    std::string reports;
    Tick keyframe_interval = default_keyframe_interval;
};

[[nodiscard]] CheckOptions check_options(const Arguments& arguments, Console& console);
/// `check --seconds`. It reports each verdict.
[[nodiscard]] Verdicts search_for_failures(const GameUnderTest& game, const Arguments& arguments, Console& console);

int verify_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int check_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int record_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int rerecord_command(const GameUnderTest& game, const Arguments& arguments, Console& console);

int shrink_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int explain_command(const GameUnderTest& game, const Arguments& arguments, Console& console);

int diff_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int dump_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int info_command(const GameUnderTest& game, const Arguments& arguments, Console& console);

int run_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int links_command(const GameUnderTest& game, const Arguments& arguments, Console& console);
int load_command(const GameUnderTest& game, const Arguments& arguments, Console& console);

}  // namespace instep::detail
