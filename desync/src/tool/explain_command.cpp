#include <fstream>

#include <fmt/format.h>

#include "commands.hpp"
#include "explain/explain.hpp"
#include "protocol/text.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// Relative, if the file is in or below the current folder.
std::string place_text(const std::string& file, std::uint32_t line) {
    const std::filesystem::path relative = path_from_utf8(file).lexically_relative(std::filesystem::current_path());
    const std::string shown = relative.empty() || *relative.begin() == ".." ? file : path_to_utf8(relative);
    return (has_control_character(shown) ? escape_bytes(shown) : shown) + ':' + std::to_string(line);
}

/// Empty if the file is not on this machine.
std::string source_text(const std::string& file, std::uint32_t line) {
    std::ifstream source{path_from_utf8(file)};
    std::string text;
    for (std::uint32_t read = 0; read < line; ++read) {
        if (!std::getline(source, text)) return "";
    }
    text.erase(text.find_last_not_of(" \t\r") + 1);
    text.erase(0, text.find_first_not_of(" \t"));
    return has_control_character(text) ? escape_bytes(text) : text;
}

std::string value_text(const std::optional<SchemaType>& type, const Write& write) {
    if (!type || !write.bits) return "";
    const Schema schema{{*type}};
    Bytes bytes;
    {
        ByteWriter out{bytes};
        write_number(out, *type, *write.bits);
    }
    return summarize(Layout{schema}.read(bytes));
}

class ExplanationPrinter {
public:
    ExplanationPrinter(const Explanation& explanation, Console& console)
        : explanation_{explanation}, console_{console} {
        for (const ExplainedSide& side : explanation.sides) name_width_ = std::max(name_width_, side.name.size());
    }

    void print() {
        if (explanation_.sides.size() == 2) print_draws();
        if (explanation_.watch == Watch::nothing) {
            if (explanation_.sides.size() == 2) console_.text("\nThere is no field of the state to watch.");
        } else if (!explanation_.sides.empty()) {
            console_.text(explanation_.watch == Watch::overflow ? "\nThe overflow:"
                                                                : "\nWrites that change " + explanation_.field + ':');
            for (const ExplainedSide& side : explanation_.sides) print_writes(side);
        }
    }

private:
    void print_line(const std::string& side, const std::string& text, const std::string& source = {}) {
        console_.text(fmt::format("  {:{}}   {}", side, name_width_, text));
        if (!source.empty()) console_.text(fmt::format("  {:{}}     {}", "", name_width_, source));
    }

    void print_draws() {
        for (const ExplainedSide& side : explanation_.sides) {
            if (side.answer.failure)
                return console_.text("\nThe draws cannot be compared: " + escape_bytes(*side.answer.failure));
        }
        const auto& index = explanation_.first_differing_draw;
        if (!index && explanation_.sides.front().answer.draws.empty()) return console_.text("\nNeither side draws.");
        if (!index) {
            return console_.text("\nBoth sides make the same " +
                                 count_of(explanation_.sides.front().answer.draws.size(), "draw") + '.');
        }
        console_.text(fmt::format("\nDraw {} of the tick is the first that differs:", *index + 1));
        for (const auto& [name, answer] : explanation_.sides) {
            if (*index >= answer.draws.size()) {
                print_line(name, "makes no such draw");
                continue;
            }
            const Draw& draw = answer.draws[*index];
            print_line(name,
                       fmt::format("{}:{} draws {}, below {}", place_text(draw.file, draw.line), draw.column,
                                   draw.value, draw.bound),
                       source_text(draw.file, draw.line));
            console_.event("draw", {{"side", name},
                                    {"index", *index},
                                    {"file", draw.file},
                                    {"line", draw.line},
                                    {"column", draw.column},
                                    {"bound", draw.bound},
                                    {"value", draw.value}});
        }
    }

    void print_writes(const ExplainedSide& side) {
        for (const Write& write : side.answer.writes) {
            const std::string value = value_text(explanation_.type, write);
            print_line(side.name,
                       place_text(write.file, write.line) + (value.empty() ? "" : " makes it " + value) +
                           (write.is_at_old_address ? ", at the address that it moves from" : ""),
                       source_text(write.file, write.line));
            console_.event("write", {{"side", side.name},
                                     {"field", explanation_.field},
                                     {"file", write.file},
                                     {"line", write.line},
                                     {"value", value}});
        }
        if (!side.answer.obstacle.empty()) {
            print_line(side.name, "cannot be shown: " + escape_bytes(side.answer.obstacle));
            console_.event("unwatched", {{"side", side.name}, {"message", side.answer.obstacle}});
        } else if (side.answer.writes.empty()) {
            print_line(side.name, "none");
        }
    }

    const Explanation& explanation_;
    Console& console_;
    std::size_t name_width_ = 0;
};

}  // namespace

int explain_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    const std::filesystem::path path = path_from_utf8(arguments.paths.front());
    const CheckOptions options = check_options(arguments, console);
    if (!arguments.stops_in_debugger) {
        const Explanation explanation = explain(game, path, options);
        console.report(explanation.verdict);
        ExplanationPrinter{explanation, console}.print();
        return Verdicts{{explanation.verdict}}.exit_status();
    }
    bool is_reported = false;
    const Verdict verdict =
        stop_before_failure(game, path, options, [&](const std::string& side, const Verdict& found) {
            if (!std::exchange(is_reported, true)) console.report(found);
            console.text("Stopping just before that tick of the " + side +
                         " run. Set a breakpoint in your step, and continue.");
        });
    if (!is_reported) console.report(verdict);
    return Verdicts{{verdict}}.exit_status();
}

}  // namespace instep::detail
