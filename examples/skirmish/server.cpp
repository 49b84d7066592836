// Each match gets a map, and the server's time of day. When one of two players leaves, it is saved, and goes on when
// someone next names it. Results go to results.txt.

#include <instep/common/replay_player.hpp>
#include <instep/server/main.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "skirmish.hpp"

namespace {

using skirmish::Skirmish;
using Match = instep::MatchHandle<Skirmish>;

/// A match's name is a player's text, so it must not become a path.
std::filesystem::path save_file(const std::string& match) {
    return "saves/" + std::to_string(instep::hash_bytes(std::as_bytes(std::span{match}))) + ".replay";
}

void set_up(const instep::MatchRequest& request, instep::MatchSetup<Skirmish>& setup) {
    setup.max_players = skirmish::army_count;
    setup.settings.map = static_cast<std::uint8_t>(setup.seed % skirmish::map_count);
    if (exists(save_file(request.match))) setup.saved = instep::load_match(*request.rules, save_file(request.match));
}

void tell_time_of_day(const Match& match) {
    using namespace std::chrono;
    const auto now = system_clock::now();
    const auto since_midnight_utc = now - floor<days>(now);
    match.send(Skirmish::Command{.night = since_midnight_utc < 6h || since_midnight_utc >= 20h});
}

void save_for_later(const Match& match, const instep::ClientInfo& leaver) {
    if (!leaver.seat) return;
    match.pause();
    std::future<instep::SavedMatch> saving = match.save();
    match.end();
    instep::SavedMatch saved;
    try {
        saved = saving.get();
    } catch (const instep::Error&) {
        return;  // That was the only player, so the match is over already.
    }
    if (saved.tick > 0) instep::store_match(saved, save_file(match.name()));
}

void keep_result(const Match& match, const instep::Outcome<Skirmish>& outcome) {
    if (!outcome.result) return;
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    const std::optional<std::uint8_t> winner = outcome.result->winner;
    std::ofstream{"results.txt", std::ios::app} << match.id() << ' '
                                                << (winner ? "army " + std::to_string(*winner) : "nobody") << '\n';
    std::filesystem::remove(save_file(match.name()));
}

}  // namespace

int main(int argc, char** argv) {
    return instep::server_main<Skirmish>(
        argc, argv,
        {.on_create = set_up, .on_start = tell_time_of_day, .on_leave = save_for_later, .on_end = keep_result});
}
