#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <instep/common/log.hpp>
#include <instep/desync/detail/verdict.hpp>

namespace instep::detail {

/// The tool's output: text or JSON events on standard output; errors and a progress bar on standard error.
class Console {
public:
    explicit Console(bool json);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    [[nodiscard]] bool is_json() const { return json_; }

    /// Each of these prints only in its own mode.
    void text(std::string_view lines);
    void event(std::string_view name, Fields fields);
    /// In either mode.
    void print(std::string_view lines);

    void error(const std::string& message);
    void report(const Verdict& verdict);

    /// Shown only on a terminal, and only once the work has taken a moment. `share` is from 0 to 1.
    void progress(double share);

private:
    void erase_bar();

    bool json_;
    bool is_terminal_;
    bool has_bar_ = false;
    std::chrono::steady_clock::time_point next_bar_;
};

/// An event's fields, and then `field`, `fields` and `total`.
[[nodiscard]] Fields with_diff(Fields fields, const StateDiff& diff, const std::string& left_name,
                               const std::string& right_name);

}  // namespace instep::detail
