#include "platform_games.hpp"

#include <instep/sim/game_rules.hpp>

#include "platform_faults.hpp"

namespace instep::test {
namespace {

template <template <bool> class G>
std::shared_ptr<const Rules> rules_of(bool mended) {
    return mended ? make_rules<NextVersion<G<true>>>() : make_rules<G<false>>();
}

}  // namespace

std::shared_ptr<const Rules> platform_game(std::string_view name, bool mended) {
    if (name == "UnorderedIteration") return rules_of<UnorderedIteration>(mended);
    if (name == "SortWithTies") return rules_of<SortWithTies>(mended);
    if (name == "TwoDraws") return rules_of<TwoDraws>(mended);
    if (name == "LibrarySine") return rules_of<LibrarySine>(mended);
    if (name == "LongWidth") return rules_of<LongWidth>(mended);
    if (name == "CharSign") return rules_of<CharSign>(mended);
    return nullptr;
}

}  // namespace instep::test
