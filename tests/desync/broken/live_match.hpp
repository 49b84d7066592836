#pragma once

#include <chrono>
#include <filesystem>

#include <instep/desync/detail/game_under_test.hpp>
#include <instep/desync/virtual_match.hpp>

#include "replay/replay_writer.hpp"
#include "support/scratch_folder.hpp"

namespace instep::test {

/// Three bots play on the virtual network. A fourth joins at `arrival`, and stays until a desync is reported, it is
/// refused, or ten seconds pass.
struct LiveMatch {
    LiveMatch(const GameUnderTest& game, std::shared_ptr<const Rules> newcomer,
              Duration arrival = std::chrono::seconds{2})
        : match{game.rules,
                {.seed = 5, .clients = 3, .link = links::broadband, .frames_per_second = game.draw ? 90 : 0}} {
        match.on_frame = [&](std::size_t /*client*/, const AnyView& view) {
            if (game.draw && view.current != nullptr) game.draw(*view.current);
        };
        match.run_for(arrival);
        match.add_client({.session = {.bot = 4}, .rules = std::move(newcomer)});
        match.run_until([&] { return !log().reports.empty() || !log().refusals.empty(); }, std::chrono::seconds{10});
    }

    [[nodiscard]] const VirtualServerLog& log() const { return match.server_log(); }

    /// The field that the server named first, or empty.
    [[nodiscard]] std::string field() const {
        return log().desyncs.empty() || log().desyncs[0].diff.fields.empty() ? ""
                                                                             : log().desyncs[0].diff.fields[0].path;
    }

    [[nodiscard]] std::filesystem::path save_first_report() const {
        return save_report(folder.path(), *log().reports.at(0));
    }

    AnyVirtualMatch match;
    ScratchFolder folder;
};

}  // namespace instep::test
