#include "watchpoints.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <ranges>

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <fmt/format.h>

#include "os/new_file.hpp"
#include "os/process.hpp"
#include "os/program.hpp"
#include "other_process.hpp"
#include "protocol/text.hpp"
#include "state/value_text.hpp"
#include "trials.hpp"

namespace instep::detail {
namespace {

constexpr const char* script_name = "watch.gdb";
/// Around the backtrace of each stop.
constexpr std::string_view stop_mark = "@stop";
constexpr std::string_view end_mark = "@end";

template <class Number>
std::optional<Number> leading_number(std::string_view text) {
    Number number = 0;
    const bool is_number = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
    return is_number ? std::optional{number} : std::nullopt;
}

/// From a frame such as `#1  0x4012 in Game::step (...) at /src/game.cpp:12`. False if it has no source.
bool read_frame(std::string_view frame, Write& write) {
    constexpr std::string_view before_file = ") at ";
    const std::size_t file = frame.rfind(before_file);
    const std::size_t colon = frame.rfind(':');
    if (file == std::string_view::npos || colon == std::string_view::npos || colon < file) return false;
    write.file = frame.substr(file + before_file.size(), colon - file - before_file.size());
    write.line = leading_number<std::uint32_t>(frame.substr(colon + 1)).value_or(0);
    return true;
}

bool is_library_source(std::string_view file) {
    constexpr std::array folders{"/include/instep/sim/", "/sim/src/", "/include/c++/",
                                 "/usr/include/",        "sysdeps/",  "malloc/"};
    return std::ranges::any_of(folders, [&](const char* folder) { return file.contains(folder); });
}

/// Takes the innermost frame in the game's own source, or else the outermost in a library's.
void read_backtrace(std::span<const std::string_view> frames, Write& write) {
    for (const std::string_view frame : frames) {
        if (read_frame(frame, write) && !is_library_source(write.file)) return;
        if (frame.contains("instep::Simulation<")) return;
    }
}

#ifdef __linux__

/// x86-64 has four debug registers, of eight bytes each.
constexpr std::size_t watchable_bytes = 32;
constexpr int most_writes = 100;
constexpr unsigned seconds_to_look_ahead = 30;

volatile char is_step_over = 0;

/// Empty if the state has no such field now. Of a large container, only the last word: libstdc++ keeps its size there.
ByteView locate(const GameUnderTest& game, const Focus& focus, const AnySimulation& simulation) {
    ByteView memory;
    if (focus.watch == Watch::unsaved_member) {
        Bytes state;
        simulation.save(state);
        const auto members = lost_members(game, simulation, *game.rules->load(state), state);
        if (!members.empty()) memory = members.front().memory;
    } else {
        game.walk_fields(simulation, [&](const LiveField& field) {
            if (std::ranges::equal(field.steps, focus.field)) memory = field.memory;
            return std::ranges::mismatch(field.steps, focus.field).in1 == field.steps.end();
        });
    }
    return memory.size() > watchable_bytes ? memory.last(sizeof(void*)) : memory;
}

/// Where the field will be after the step. A copy of this process takes the step, and allocates just as this one will.
ByteView locate_after(const GameUnderTest& game, const Focus& focus, const AnySimulation& simulation,
                      const std::function<void()>& step) {
    ByteView memory;
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return {};
    const pid_t child = fork();
    if (child == 0) {
        alarm(seconds_to_look_ahead);  // The copy has none of a game's worker threads.
        try {
            step();
            memory = locate(game, focus, simulation);
        } catch (...) {
            std::_Exit(EXIT_FAILURE);
        }
        std::_Exit(write(ends[1], &memory, sizeof(ByteView)) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    if (read(ends[0], &memory, sizeof(ByteView)) != sizeof(ByteView)) memory = {};
    close(ends[0]);
    if (child > 0) waitpid(child, nullptr, 0);
    return memory;
}

void add_watch(fmt::memory_buffer& script, ByteView memory) {
    constexpr std::array types{"char", "short", "int", "long long"};
    const auto out = std::back_inserter(script);
    if (memory.size() <= sizeof(std::uint64_t) && std::has_single_bit(memory.size())) {
        fmt::format_to(out, "watch *(unsigned {}*){}\n", types[std::countr_zero(memory.size())],
                       fmt::ptr(memory.data()));
    } else {
        fmt::format_to(out, "watch *(unsigned char(*)[{}]){}\n", memory.size(), fmt::ptr(memory.data()));
    }
}

/// A watchpoint stops after the instruction that wrote, which may be on the next line, so the backtrace is taken from
/// one byte before.
constexpr const char* script_loop = R"(set $stops = 0
continue
while *(char*){flag} == 0 && $stops < {limit}
  echo \n{stop}\n
  set $pc = $pc - {back}
  backtrace 60
  set $pc = $pc + {back}
  echo {end}\n
  set $stops = $stops + 1
  continue
end
delete
continue
continue
)";

#endif

}  // namespace

void read_gdb_output(std::string_view output, TraceAnswer& answer) {
    constexpr std::string_view new_value = "New value = ";
    Write write;
    std::vector<std::string_view> frames;
    for (const auto piece : std::views::split(output, '\n')) {
        const std::string_view line{piece.begin(), piece.end()};
        if (line.starts_with(new_value)) {
            write.bits = leading_number<std::uint64_t>(line.substr(new_value.size()));
        } else if (line.contains("ardware watchpoint ")) {
            write.is_at_old_address = line.contains("watchpoint 2:");
        } else if (line == stop_mark) {
            frames.clear();
        } else if (line.starts_with('#')) {
            frames.push_back(line);
        } else if (line == end_mark) {
            read_backtrace(frames, write);
            if (write.file.empty()) answer.obstacle = "the game was compiled without -g";
            if (!write.file.empty() && (answer.writes.empty() || answer.writes.back() != write))
                answer.writes.push_back(write);
            write = {};
        } else if (line.starts_with("Could not insert")) {
            answer.obstacle = "gdb has no hardware watchpoints on this machine";
        }
    }
}

#ifdef __linux__

void watch_in_gdb(TraceRequest request, TraceAnswer& answer) {
    request.focus->is_under_gdb = true;
    const TraceFiles files{request};
    const std::filesystem::path output = files.folder() / "gdb.txt";
    std::vector<std::string> gdb{"gdb", "--batch", "--nx"};
    for (const std::string command : {"set debuginfod enabled off", "set width 0", "set language c",
                                      "set filename-display absolute", "set print frame-arguments none", "run"}) {
        gdb.insert(gdb.end(), {"-ex", command});
    }
    gdb.insert(gdb.end(), {"-ex", "source " + (files.folder() / script_name).native(), "--args"});
    try {
        rerun_this_program({trace_variable, files.folder(), gdb, output});
    } catch (const Error& failure) {
        answer.obstacle = std::string{"install gdb ("} + failure.what() + ')';
        return;
    }
    const std::string printed = read_file(output);
    read_gdb_output(printed, answer);
    try {
        const TraceAnswer played = files.answer("gdb could not run the tool: " + escape_bytes(printed.substr(0, 200)));
        if (answer.obstacle.empty()) answer.obstacle = played.failure.value_or(played.obstacle);
    } catch (const NoAnswer& failure) {
        if (answer.obstacle.empty()) answer.obstacle = failure.what();
    }
}

void step_under_gdb(const GameUnderTest& game, const Focus& focus, const AnySimulation& simulation,
                    const std::function<void()>& step, TraceAnswer& answer) {
    // Between looking ahead and the real step, nothing may be allocated.
    NewFile file{path_from_utf8(environment_variable(trace_variable).value_or(".")) / script_name};
    file.write(bytes_of("\n"));
    fmt::memory_buffer script;
    script.reserve(4096);

    const bool is_overflow = focus.watch == Watch::overflow;
    if (is_overflow) {
        fmt::format_to(std::back_inserter(script), "tbreak *{}\n", fmt::ptr(&fixed_overflows));
    } else {
        const ByteView before = locate(game, focus, simulation);
        const ByteView after = locate_after(game, focus, simulation, step);
        if (after.empty() && before.empty()) answer.obstacle = "this run has no such field";
        if (!after.empty() || !before.empty()) add_watch(script, after.empty() ? before : after);
        if (!after.empty() && !before.empty() && before.data() != after.data() && 2 * after.size() <= watchable_bytes)
            add_watch(script, before);
    }
    fmt::format_to(std::back_inserter(script), fmt::runtime(script_loop),
                   fmt::arg("flag", fmt::ptr(const_cast<const char*>(&is_step_over))), fmt::arg("limit", most_writes),
                   fmt::arg("back", is_overflow ? 0 : 1), fmt::arg("stop", stop_mark), fmt::arg("end", end_mark));
    file.write(bytes_of({script.data(), script.size()}));

    stop_in_debugger();
    step();
    is_step_over = 1;
    stop_in_debugger();
}

#else

void watch_in_gdb(TraceRequest /*request*/, TraceAnswer& answer) {
    answer.obstacle = "that needs Linux and gdb; `explain --break` stops in any debugger";
}

void step_under_gdb(const GameUnderTest& /*game*/, const Focus& /*focus*/, const AnySimulation& /*simulation*/,
                    const std::function<void()>& step, TraceAnswer& /*answer*/) {
    step();
}

#endif

}  // namespace instep::detail
