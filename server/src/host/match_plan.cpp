#include "match_plan.hpp"

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

/// 53 bits, which any JSON reader keeps exactly.
std::uint64_t random_seed() {
    return random_number() >> 11U;
}

MatchPlan plan_with_id(Services& services, const std::string& id) {
    MatchPlan plan;
    plan.options = services.options.match;
    plan.id = id;
    if (services.state) plan.files = std::make_shared<MatchFiles>(services, id);
    return plan;
}

/// The content is compared later, once the match's own is loaded.
void require_same_game(GameIdentity ours, const GameIdentity& theirs) {
    ours.content_hash = theirs.content_hash;
    if (ours != theirs) throw Error{describe_mismatch(ours, "this build", theirs, "the match")};
}

}  // namespace

MatchPlan plan_new_match(Services& services, const std::string& name) {
    MatchPlan plan = plan_with_id(services, hash_text(random_number()));
    plan.options.name = name;
    plan.options.seed = services.options.seed.value_or(random_seed());
    return plan;
}

std::vector<MatchPlan> plan_recovered_matches(Services& services) {
    std::vector<MatchPlan> plans;
    for (const std::string& id : services.state->match_ids()) {
        MatchPlan plan = plan_with_id(services, id);
        try {
            plan.recovered = plan.files->recover();
            if (!plan.recovered) continue;
            const MatchChoices& choices = plan.recovered->checkpoint.choices;
            plan.options = choices.applied_to(plan.options);
            require_same_game(services.rules->info().identity, choices.game);
        } catch (const std::exception& error) {
            services.report_kept_match(plan.options.name, id, error.what());
            continue;
        }
        plans.push_back(std::move(plan));
    }
    return plans;
}

}  // namespace instep
