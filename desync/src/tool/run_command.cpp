#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>

#include <instep/desync/virtual_match.hpp>

#include "commands.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"
#include "replay/replay_recorder.hpp"
#include "replay/replay_writer.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// The clock's error is judged from here on, or over the second half of a shorter match.
constexpr std::chrono::seconds settling_time{30};
/// For connecting before the match, and for the last turns to arrive after it.
constexpr std::chrono::seconds spare_time{120};

constexpr Tick lane_sampling_period = 32;

double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

VirtualOptions options_for(const Rules& rules, const Arguments& arguments) {
    const BotMatch& match = arguments.match;
    const auto link = find_link(arguments.link);
    if (!link) throw Error{"there is no link named " + quoted(arguments.link)};
    if (arguments.late_clients >= match.player_count(rules)) throw Error{"at least one client must not be late"};
    VirtualOptions options{.seed = match.seed,
                           .clients = match.player_count(rules) - arguments.late_clients,
                           .link = *link,
                           .frames_per_second = arguments.frames_per_second};
    options.match.tick_rate = match.tick_rate.value_or(rules.default_tick_rate());
    options.match.settings = make_settings(rules, match.settings);
    options.match.ticks = match.ticks;
    options.session.second_lane = !arguments.one_lane;
    return options;
}

/// A match between bots on the virtual network, and what each client made of it.
class Run {
public:
    Run(const GameUnderTest& game, const Arguments& arguments, Console& console)
        : arguments_{arguments}, console_{console}, match_{game.rules, options_for(*game.rules, arguments)} {
        match_.on_start = [this](const MatchHeader& header, ByteView snapshot) { start_recording(header, snapshot); };
        match_.on_turn = [this](Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
            last_tick_ = tick;
            if (recorder_) recorder_->add(turn, hash, snapshot);
            for (TurnReader reader{turn}; const auto entry = reader.next();) {
                has_changed_an_input_ = has_changed_an_input_ || entry->kind == EntryKind::input;
            }
            if (tick % lane_sampling_period == 0) count_lanes();
            console_.progress(static_cast<double>(tick) / static_cast<double>(arguments_.match.ticks));
        };
        match_.on_frame = [&game](std::size_t /*client*/, const AnyView& view) {
            if (game.draw && view.current != nullptr) game.draw(*view.current);
        };
        const int tick_rate = arguments.match.tick_rate.value_or(game.rules->default_tick_rate());
        if (arguments.late_clients > 0)
            join_halfway(std::chrono::seconds{arguments.match.ticks / tick_rate} + spare_time);
        has_ended_ = match_.run_to_end(std::chrono::seconds{arguments.match.ticks / tick_rate} + spare_time);
        length_ = Duration{std::chrono::seconds{1}} / tick_rate * std::max<Tick>(match_.match().status().tick, 1);
        finish_recording();
    }

    int report() {
        const MatchStatus& status = match_.match().status();
        report_desyncs();
        console_.text("seat   clock p99   late inputs      slack   rollback (max)   up B/s   down B/s   lanes");
        std::vector<std::size_t> clients(match_.client_count());
        for (std::size_t client = 0; client < clients.size(); ++client) clients[client] = client;
        std::ranges::sort(clients, {}, [&](std::size_t client) { return std::pair{seat_of(client), client}; });
        for (const std::size_t client : clients) report_client(client);

        const std::string outcome = status.desyncs == 0 ? "no desync" : count_of(status.desyncs, "desync");
        console_.text(count_of(static_cast<std::uint64_t>(status.tick), "tick") + " on " + arguments_.link + ", hash " +
                      hash_text(status.hash) + ", " + outcome);
        console_.event("finished", {{"tick", status.tick},
                                    {"hash", hash_text(status.hash)},
                                    {"desyncs", status.desyncs},
                                    {"seed", arguments_.match.seed},
                                    {"link", arguments_.link}});
        if (status.desyncs > 0) return exit_desync;
        explain_failure(status);
        return exit_in_sync;
    }

private:
    void join_halfway(Duration limit) {
        match_.run_until([this] { return 2 * last_tick_ >= arguments_.match.ticks; }, limit);
        if (match_.match().status().ending) throw Error{"the match ended before the late clients could join"};
        for (std::size_t late = 0; late < arguments_.late_clients; ++late) {
            VirtualClientOptions options{.frames_per_second = arguments_.frames_per_second};
            options.session.bot = arguments_.match.seed + match_.client_count();
            options.session.second_lane = !arguments_.one_lane;
            match_.add_client(options);
            most_lanes_.push_back(1);
        }
    }

    void start_recording(const MatchHeader& header, ByteView snapshot) {
        if (arguments_.record.empty()) return;
        ReplayRecorder::Options options{
            .run = [](const std::function<void()>& job) { job(); },
            .create = [this] { return NewFile{path_from_utf8(arguments_.record)}; },
            .on_done = [this](const auto& /*path*/, const std::string& error) { recording_error_ = error; }};
        recorder_.emplace(std::move(options), header, snapshot);
    }

    void count_lanes() {
        for (std::size_t client = 0; client < most_lanes_.size(); ++client) {
            most_lanes_[client] = std::max(most_lanes_[client], match_.client(client).stats().lanes);
        }
    }

    void finish_recording() {
        Bytes state;
        const std::optional<MatchEnding>& ending = match_.match().status().ending;
        const std::optional<GameFailure> failure = ending ? ending->failure : std::nullopt;
        if (!failure) match_.match().simulation().save(state);
        if (recorder_) recorder_->finish(state, failure);
    }

    void explain_failure(const MatchStatus& status) {
        if (status.ending && status.ending->failure) throw Error{to_string(*status.ending)};
        if (!recording_error_.empty()) throw Error{recording_error_};
        if (!has_ended_) throw Error{"the match did not end"};
        for (std::size_t client = 0; client < match_.client_count(); ++client) {
            const Session& session = match_.client(client);
            if (session.status() != Status::finished)
                throw Error{"a client fell out: " + std::string{session.message()}};
        }
        if (!has_changed_an_input_) throw Error{"no bot ever changed its input, so the match proves nothing"};
    }

    void report_desyncs() {
        for (const DesyncNotice& notice : match_.server_log().desyncs) {
            console_.text(format_desync(notice.tick, notice.seat, notice.client_build, notice.diff));
            if (!notice.note.empty()) console_.text("  " + notice.note);
            console_.event("desync", with_diff({{"tick", notice.tick}}, notice.diff, "server", "client"));
        }
        if (arguments_.reports.empty()) return;
        for (const auto& report : match_.server_log().reports) {
            const std::string path = path_to_utf8(save_report(path_from_utf8(arguments_.reports), *report));
            console_.text("saved " + path);
            console_.event("report", {{"tick", report->tick}, {"report", path}});
        }
    }

    int seat_of(std::size_t client) {
        const auto& welcome = match_.client(client).welcome();
        return welcome && welcome->seat ? *welcome->seat : -1;
    }

    void report_client(std::size_t client) {
        const SessionStats stats = match_.client(client).stats();
        const Duration settled = std::min<Duration>(settling_time, length_ / 2);
        const double clock_error =
            in_milliseconds(match_.client_log(client).clock_error_p99(settled).value_or(Duration{}));
        const double slack = in_milliseconds(stats.mean_slack());
        const double mean_rollback = ratio(stats.resimulated_ticks, stats.rollbacks);
        const double up = static_cast<double>(stats.bytes_sent) / in_seconds(length_);
        const double down = static_cast<double>(stats.bytes_received) / in_seconds(length_);

        std::array<char, 160> row{};
        std::snprintf(row.data(), row.size(), "%4d %8.3f ms %12.2f%% %7.1f ms %10.1f %5d %8.0f %10.0f %7d",
                      seat_of(client), clock_error, 100 * ratio(stats.late_inputs, stats.inputs), slack, mean_rollback,
                      static_cast<int>(stats.deepest_rollback), up, down, static_cast<int>(most_lanes_[client]));
        console_.text(row.data());
        console_.event("client", {{"seat", seat_of(client)},
                                  {"hash", hash_text(match_.client(client).confirmed_hash())},
                                  {"clock_error_p99_ms", clock_error},
                                  {"inputs", stats.inputs},
                                  {"late_inputs", stats.late_inputs},
                                  {"turns", stats.turns},
                                  {"late_turns", stats.late_turns},
                                  {"slack_ms", slack},
                                  {"rollbacks", stats.rollbacks},
                                  {"mean_rollback", mean_rollback},
                                  {"deepest_rollback", stats.deepest_rollback},
                                  {"bytes_sent", stats.bytes_sent},
                                  {"bytes_received", stats.bytes_received},
                                  {"lanes", most_lanes_[client]}});
    }

    const Arguments& arguments_;
    Console& console_;
    std::string recording_error_;
    std::optional<ReplayRecorder> recorder_;
    AnyVirtualMatch match_;
    std::vector<std::size_t> most_lanes_ = std::vector<std::size_t>(match_.client_count(), 1);
    Tick last_tick_ = 0;
    Duration length_{};
    bool has_ended_ = false;
    bool has_changed_an_input_ = false;
};

}  // namespace

int run_command(const GameUnderTest& game, const Arguments& arguments, Console& console) {
    if (!arguments.record.empty() && std::filesystem::exists(path_from_utf8(arguments.record))) {
        throw Error{arguments.record + " exists already, and a replay is never overwritten"};
    }
    return Run{game, arguments, console}.report();
}

}  // namespace instep::detail
