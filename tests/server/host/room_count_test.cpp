#include "operations/room_count.hpp"

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

TEST_CASE("a room goes back to Agones when its match ends, or when nobody came") {
    RoomCount rooms;
    const LocalTime start{1h};
    CHECK(rooms.due(3, start) == 0);
    rooms.match_started();
    rooms.match_started();
    rooms.match_ended();
    CHECK(rooms.due(3, start + 2s) == 1);
    CHECK(rooms.due(3, start + 4s) == 1);
    rooms.given_back(1);
    CHECK(rooms.due(2, start + 59s) == 0);
    CHECK(rooms.due(3, start + 60s) == 1);  // The third is new, and is still waited for.
}

TEST_CASE("a match that was never allocated takes no room from the others") {
    RoomCount rooms;
    rooms.match_started();
    rooms.match_started();
    rooms.match_ended();
    CHECK(rooms.due(1, LocalTime{}) == 0);
}
