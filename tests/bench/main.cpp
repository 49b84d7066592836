// Usage: instep-bench [--quick] [SUITE...]

#include <atomic>
#include <cstdio>
#include <exception>
#include <map>
#include <string_view>
#include <vector>

#include "bench.hpp"
#include "os/clock.hpp"

namespace instep::bench {
namespace {

bool quick = false;
std::atomic<const void*> kept;

std::map<std::string_view, void (*)()>& suites() {
    static std::map<std::string_view, void (*)()> by_name;
    return by_name;
}

std::string three_digits(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.*f", value < 10 ? 2 : value < 100 ? 1 : 0, value);
    return text.data();
}

std::string time_text(double nanoseconds) {
    for (const char* unit : {" ns", " µs", " ms"}) {
        if (nanoseconds < 1000) return three_digits(nanoseconds) + unit;
        nanoseconds /= 1000;
    }
    return three_digits(nanoseconds) + " s";
}

std::string ratio_text(double ours_over_baseline) {
    if (ours_over_baseline < 1) return three_digits(1 / ours_over_baseline) + "× better";
    return three_digits(ours_over_baseline) + "× as much";
}

int run(std::vector<std::string_view> names) {
    quick = std::erase(names, "--quick") > 0;
    for (const std::string_view name : names) {
        if (suites().contains(name)) continue;
        std::string known;
        for (const auto& suite : suites()) known.append(" ").append(suite.first);
        std::fprintf(stderr, "instep-bench: no suite is named %s. There are:%s\n", name.data(), known.c_str());
        return 2;
    }
    std::puts("| Work | Ours | Baseline | Its figure | Ratio | Target |\n|---|--:|---|--:|---|---|");
    for (const auto& [name, suite] : suites()) {
        if (names.empty() || std::ranges::count(names, name) > 0) suite();
    }
    return 0;
}

}  // namespace

Suite::Suite(const char* name, void (*run)()) noexcept {
    suites()[name] = run;
}

void report(const Row& row) {
    std::string comparison = "| |";
    if (row.baseline > 0) {
        comparison = row.baseline_name + " | " + time_text(row.baseline) + " | " + ratio_text(row.ours / row.baseline);
    }
    std::string verdict;
    if (row.target.most > 0) {
        verdict = ratio_text(row.target.most) + (row.ours <= row.baseline * row.target.most ? ": met" : ": **missed**");
    }
    std::printf("| %s | %s | %s | %s |\n", row.work.c_str(), time_text(row.ours).c_str(), comparison.c_str(),
                verdict.c_str());
    std::fflush(stdout);
}

bool is_quick() {
    return quick;
}

double time_once(const std::function<void()>& work) {
    const Duration start = thread_cpu_time();
    work();
    return std::chrono::duration<double, std::nano>{thread_cpu_time() - start}.count();
}

void keep(const void* memory) {
    kept.store(memory, std::memory_order_relaxed);
}

}  // namespace instep::bench

int main(int argc, char** argv) {
    try {
        return instep::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "instep-bench: %s\n", error.what());
        return 2;
    }
}
