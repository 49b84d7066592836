#include "console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep::detail {
namespace {

constexpr int bar_width = 40;
/// The brackets, a space and "100%".
constexpr int bar_trimmings = 7;
constexpr std::chrono::milliseconds bar_period{100};

bool errors_go_to_terminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

void print_line(std::FILE* stream, std::string_view line) {
    std::fwrite(line.data(), 1, line.size(), stream);
    std::fputc('\n', stream);
    // A reader that has seen enough, such as `head`, is no failure. A full disk is.
    const bool has_failed = std::fflush(stream) != 0 || std::ferror(stream) != 0;
    if (has_failed && stream == stdout && errno != EPIPE) throw Error{"cannot write to standard output"};
}

}  // namespace

Console::Console(bool json)
    : json_{json}, is_terminal_{errors_go_to_terminal()}, next_bar_{std::chrono::steady_clock::now() + bar_period} {}

Console::~Console() {
    erase_bar();
}

void Console::text(std::string_view lines) {
    if (!json_) print(lines);
}

void Console::print(std::string_view lines) {
    erase_bar();
    print_line(stdout, lines);
}

void Console::event(std::string_view name, Fields fields) {
    fields.insert(fields.begin(), {"event", name});
    if (json_) print(json_object(fields));
}

void Console::error(const std::string& message) {
    erase_bar();
    print_line(stderr, "ERROR   " + message);
    event("error", {{"message", message}});
}

void Console::report(const Verdict& verdict) {
    if (!verdict.error.empty()) return error(verdict.error);
    text(to_string(verdict));
    if (const auto& divergence = verdict.divergence) {
        const Fields fields{{"file", verdict.subject},
                            {"tick", divergence->tick},
                            {"check", divergence->check},
                            {"summary", divergence->summary},
                            {"likely_cause", divergence->likely_cause}};
        event("desync", with_diff(fields, divergence->diff, divergence->left_name, divergence->right_name));
    }
    event("finished", {{"file", verdict.subject},
                       {"tick", verdict.tick},
                       {"hash", hash_text(verdict.hash)},
                       {"desyncs", verdict.divergence ? 1 : 0},
                       {"truncated", verdict.truncated},
                       {"notes", verdict.notes}});
}

void Console::progress(double share) {
    if (!is_terminal_ || std::chrono::steady_clock::now() < next_bar_) return;
    next_bar_ = std::chrono::steady_clock::now() + bar_period;
    share = std::clamp(share, 0.0, 1.0);
    const std::string filled(static_cast<std::size_t>(share * bar_width), '#');
    std::fprintf(stderr, "\r[%-*s] %3d%%", bar_width, filled.c_str(), static_cast<int>(share * 100));
    has_bar_ = true;
}

void Console::erase_bar() {
    if (std::exchange(has_bar_, false)) std::fprintf(stderr, "\r%*s\r", bar_width + bar_trimmings, "");
}

Fields with_diff(Fields fields, const StateDiff& diff, const std::string& left_name, const std::string& right_name) {
    std::vector<Fields> objects;
    for (const FieldDifference& field : diff.fields) {
        Fields parts{{"path", field.path}, {left_name, field.left}, {right_name, field.right}};
        if (!field.note.empty()) parts.emplace_back("note", field.note);
        objects.push_back(std::move(parts));
    }
    fields.emplace_back("field", diff.fields.empty() ? "" : diff.fields.front().path);
    fields.emplace_back("fields", std::move(objects));
    fields.emplace_back("total", diff.total);
    return fields;
}

}  // namespace instep::detail
