#include <instep/common/recording.hpp>

#include <array>

namespace instep {
namespace {

struct CauseText {
    std::string_view name;
    std::string_view phrase;
};

const CauseText& words_for(EndCause cause) {
    static constexpr auto texts = std::to_array<CauseText>({{"result", "the game is over"},
                                                            {"last_tick", "the last tick was played"},
                                                            {"players_left", "every player has left"},
                                                            {"shutdown", "the server is shutting down"},
                                                            {"game_failed", "the game failed"},
                                                            {"stopped", "the server ended the match"}});
    static_assert(texts.size() == static_cast<std::size_t>(EndCause::count));
    return texts.at(static_cast<std::size_t>(cause));
}

}  // namespace

std::string_view cause_name(EndCause cause) {
    return words_for(cause).name;
}

std::string to_string(const MatchEnding& ending) {
    return std::string{words_for(ending.cause).phrase} + (ending.failure ? ": " + ending.failure->reason : "");
}

}  // namespace instep
