#include <instep/sim/detail/draw_log.hpp>

namespace instep::detail {
namespace {

thread_local DrawLog* current_log = nullptr;

}  // namespace

DrawLog::DrawLog() {
    // An allocation in the middle of a step would move the game's own.
    constexpr std::size_t usual_draws = 4096;
    entries_.reserve(usual_draws);
    current_log = this;
    is_on = true;
}

DrawLog::~DrawLog() {
    is_on = false;
    current_log = nullptr;
}

std::vector<Draw> DrawLog::draws() const {
    std::vector<Draw> list;
    list.reserve(entries_.size());
    for (const auto& [caller, bound, value] : entries_) {
        list.push_back({caller.file_name(), caller.line(), caller.column(), bound, value});
    }
    return list;
}

void DrawLog::add(std::source_location caller, std::int64_t bound, std::uint32_t value) {
    if (current_log != nullptr) current_log->entries_.push_back({caller, bound, value});
}

}  // namespace instep::detail
