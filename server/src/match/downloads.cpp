#include "downloads.hpp"

#include <algorithm>
#include <utility>

#include "protocol/job.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// There are as many downloads as states fit in this, but never fewer than `min_downloads`.
constexpr std::size_t max_download_bytes = std::size_t{64} << 20U;
constexpr std::size_t min_downloads = 4;
/// Clients that ask within this time share one compression.
constexpr Duration sharing_time = 250ms;
/// At the limit, they share a state that is up to this old. It is also how long a download is safe from withdrawal.
constexpr std::chrono::seconds crowded_sharing_time{5};

Download::Prepared load_and_pack(const Rules& rules, ByteView snapshot) {
    try {
        static_cast<void>(rules.load(snapshot));
        return {pack_state(snapshot)};
    } catch (const FieldError& error) {
        return {.load_error = error};
    } catch (const std::exception& error) {
        return {.load_error = FieldError{"", error.what()}};
    }
}

}  // namespace

std::shared_ptr<Download> Downloads::request(Tick first, Tick last, LocalTime now) {
    prune(now);
    const Tick held = history_.last_state_up_to(last);
    std::shared_ptr<Download> newest = newest_within(first, last);
    if (newest) {
        const Duration max_age = newest->job.is_done() && !is_full() ? sharing_time : crowded_sharing_time;
        if (held - newest->tick <= due_tick(MatchTime{max_age}, tick_rate_)) return newest;
    }
    // Whichever comes first will do: the re-simulated state, or the next checkpoint.
    if (held < first && (resimulating_ || held == bad_checkpoint_)) return nullptr;
    if (is_full() && !withdraw_slowest(now)) return nullptr;
    if (held >= first) return downloads_.emplace_back(prepare(held, now));
    resimulating_ = prepare(first, now);
    return nullptr;
}

void Downloads::prune(LocalTime now) {
    std::erase_if(downloads_, [&](const std::shared_ptr<Download>& download) {
        return download.use_count() == 1 && download->job.is_done() && now - download->made > sharing_time;
    });
    if (resimulating_ && resimulating_->job.is_done()) collect_resimulated(now);
}

void Downloads::collect_resimulated(LocalTime now) {
    std::shared_ptr<Download> download = std::exchange(resimulating_, nullptr);
    const Download::Prepared& prepared = download->job.get();
    if (!prepared.state && !prepared.load_error) {
        bad_checkpoint_ = history_.last_state_up_to(download->tick);
        return;
    }
    download->made = now;
    downloads_.push_back(std::move(download));
}

std::shared_ptr<Download> Downloads::newest_within(Tick first, Tick last) const {
    std::shared_ptr<Download> newest;
    for (const auto& download : downloads_) {
        if (download->tick >= (newest ? newest->tick : first) && download->tick <= last) newest = download;
    }
    return newest;
}

bool Downloads::is_full() const {
    return downloads_.size() >= std::max(max_download_bytes / history_.snapshot_size(), min_downloads);
}

bool Downloads::withdraw_slowest(LocalTime now) {
    const auto may_go = [&](const auto& download) {
        return now - download->made >= crowded_sharing_time && download->job.is_done();
    };
    const auto slowest = std::ranges::min_element(downloads_, {}, [&](const auto& download) {
        return std::pair{!may_go(download),
                         static_cast<double>(download->bytes_sent) / in_seconds(now - download->made + 1ms)};
    });
    if (!may_go(*slowest)) return false;
    (*slowest)->is_withdrawn = true;
    downloads_.erase(slowest);
    return true;
}

std::shared_ptr<Download> Downloads::prepare(Tick tick, LocalTime now) {
    auto download = std::make_shared<Download>(Download{tick, now});
    Excerpt excerpt = history_.excerpt(tick, tick);
    const auto queue = excerpt.turns.empty() ? &JobRunner::run : &JobRunner::run_slow;
    auto work = [&rules = rules_, excerpt = std::move(excerpt), wanted = std::weak_ptr{download}] {
        const auto snapshot = excerpt.resimulate(rules, [&] { return !wanted.expired(); });
        return snapshot && !wanted.expired() ? load_and_pack(rules, *snapshot) : Download::Prepared{};
    };
    download->job = {jobs_, std::move(work), queue};
    return download;
}

}  // namespace instep
