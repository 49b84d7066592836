#pragma once

// The benchmark harness. A file in this folder adds rows like this:
//
//     void run() {
//         const auto [ours, theirs] = bench::time_each(count, [&] { our_sort(); }, [&] { their_sort(); });
//         bench::report({"Sort, per item", ours, "std::sort", theirs, bench::times_faster(2)});
//     }
//     const bench::Suite suite{"sorting", run};

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>

namespace instep::bench {

/// The most that ours may take, as a multiple of the baseline. The default sets no target.
struct Target {
    double most = 0;
};

constexpr Target times_faster(double factor) {
    return {1 / factor};
}

constexpr Target within(double factor) {
    return {factor};
}

/// Times are in nanoseconds. A budget, such as one frame, serves as a baseline too.
struct Row {
    std::string work;
    double ours = 0;
    std::string baseline_name{};
    double baseline = 0;
    Target target{};
};

/// Prints one line of a Markdown table.
void report(const Row& row);

/// Registers rows under a name, by which the command line can choose them.
struct Suite {
    Suite(const char* name, void (*run)()) noexcept;
};

/// True under `--quick`, which only shows that the suites still run: shrink whatever takes seconds.
[[nodiscard]] bool is_quick();

/// The thread CPU time of one call, in nanoseconds.
[[nodiscard]] double time_once(const std::function<void()>& work);

/// The time of a call of each piece of work, in nanoseconds, divided by `items`. The pieces take turns and each keeps
/// its best round, so that a busy machine slows them alike. A call should last from 0.1 to 100 ms.
template <class... Work>
[[nodiscard]] std::array<double, sizeof...(Work)> time_each(std::size_t items, Work... work) {
    std::array<double, sizeof...(Work)> best{};
    best.fill(std::numeric_limits<double>::infinity());
    for (int round = is_quick() ? 1 : 25; round > 0; --round) {
        const std::array times{time_once(std::ref(work)) / static_cast<double>(items)...};
        std::ranges::transform(best, times, best.begin(), [](double a, double b) { return std::min(a, b); });
    }
    return best;
}

/// Makes the compiler assume that this memory is read and written, so that it keeps the work that filled it.
void keep(const void* memory);

}  // namespace instep::bench
