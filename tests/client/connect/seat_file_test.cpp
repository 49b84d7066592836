#include "connect/seat_file.hpp"

#include <fstream>
#include <optional>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
namespace fs = std::filesystem;

namespace {

/// Leaves a secret behind, as a client that crashed does.
void abandon(const fs::path& folder, std::string_view key, std::string_view secret) {
    SeatFile{folder, key}.keep(bytes_of(secret));
}

fs::path only_file_in(const fs::path& folder) {
    REQUIRE(std::distance(fs::directory_iterator{folder}, fs::directory_iterator{}) == 1);
    return fs::directory_iterator{folder}->path();
}

}  // namespace

TEST_CASE("a relaunched client finds the secret of its own match only") {
    const test::ScratchFolder scratch;
    const fs::path folder = scratch.path() / path_from_utf8("좌석 č") / "seats";
    abandon(folder, "../match/one", "line\nend\r\n\x1a");
    CHECK(SeatFile{folder, "../match/two"}.secret().empty());
    CHECK(text_of(SeatFile{folder, "../match/one"}.secret()) == "line\nend\r\n\x1a");
}

TEST_CASE("two live clients never share a secret, and each crash frees one") {
    const test::ScratchFolder folder;
    std::optional<SeatFile> first{std::in_place, folder.path(), "match"};
    first->keep(bytes_of("first"));
    SeatFile second{folder.path(), "match"};
    CHECK(second.secret().empty());
    second.keep(bytes_of("second"));

    first.reset();
    const SeatFile relaunched{folder.path(), "match"};
    CHECK(text_of(relaunched.secret()) == "first");
    CHECK(SeatFile{folder.path(), "match"}.secret().empty());
}

TEST_CASE("a new secret replaces the old, and leaving removes it") {
    const test::ScratchFolder folder;
    abandon(folder.path(), "match", "old");
    abandon(folder.path(), "match", "new");
    CHECK(fs::file_size(only_file_in(folder.path())) == 3);

    SeatFile seat{folder.path(), "match"};
    CHECK(text_of(seat.secret()) == "new");
    seat.forget();
    CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("secrets abandoned long ago are cleared away") {
    const test::ScratchFolder folder;
    abandon(folder.path(), "last month's match", "secret");
    fs::last_write_time(only_file_in(folder.path()), fs::file_time_type::clock::now() - std::chrono::days{30});
    const SeatFile seat{folder.path(), "today's match"};
    CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("a folder that cannot be made costs only the protection") {
    const test::ScratchFolder folder;
    std::ofstream{folder.path() / "file"} << "in the way";
    abandon(folder.path() / "file" / "seats", "match", "secret");
    CHECK(SeatFile{folder.path() / "file" / "seats", "match"}.secret().empty());
}

#ifndef _WIN32
TEST_CASE("only its owner can read a seat's secret") {
    const test::ScratchFolder folder;
    abandon(folder.path(), "match", "secret");
    CHECK(fs::status(only_file_in(folder.path())).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}
#endif
