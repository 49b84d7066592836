#include <cstdio>
#include <string_view>
#include <vector>

#include <instep/desync/trace.hpp>

#include "build_name.hpp"
#include "desync/broken/games/platform_games.hpp"

int main(int argc, char** argv) {
    const std::vector<std::string_view> words(argv, argv + argc);
    const auto rules = words.size() < 3 ? nullptr : instep::test::platform_game(words[1], words[2] == "mended");
    if (rules == nullptr) {
        std::fputs("usage: broken-verifier GAME broken|mended\n", stderr);
        return 2;
    }
    return instep::serve_trace(*rules, BUILD_NAME);
}
