instep_test(LINK instep::desync)
target_sources(broken_tests PRIVATE games/platform_games.cpp)
