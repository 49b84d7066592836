#include "match_factory.hpp"

#include <utility>

#include "allowed_settings.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

BasicMatchSetup<Bytes> setup_of(const Rules& rules, const MatchOptions& options) {
    BasicMatchSetup<Bytes> setup;
    setup.settings = options.settings.value_or(rules.default_settings());
    setup.seed = options.seed;
    setup.players = options.players;
    setup.max_players = options.max_players.value_or(rules.max_players());
    setup.ticks = options.ticks;
    if (options.saved) setup.saved = *options.saved;
    return setup;
}

void apply(BasicMatchSetup<Bytes> setup, MatchOptions& options) {
    options.settings = std::move(setup.settings);
    options.seed = setup.seed;
    options.players = setup.players;
    options.max_players = setup.max_players;
    options.ticks = setup.ticks;
    options.content_name = std::move(setup.content);
    options.saved = setup.saved ? std::make_shared<const SavedMatch>(std::move(*setup.saved)) : nullptr;
}

}  // namespace

Newcomer newcomer_of(const Admission& admission) {
    return {admission.identity, admission.origin, admission.hello.spectate};
}

MatchFactory::MatchFactory(std::shared_ptr<const Rules> rules, AnyServerHooks hooks,
                           std::vector<std::string> allowed_settings)
    : rules_{std::move(rules)}, hooks_{std::move(hooks)}, allowed_settings_{std::move(allowed_settings)} {
    const Rules& own = *rules_;
    if (hooks_.rules_type != nullptr && *hooks_.rules_type != typeid(own)) {
        throw Error{"the hooks are for another game than the rules"};
    }
}

std::expected<MatchRecipe, Refusal> MatchFactory::create(MatchOptions options, const std::string& id,
                                                         const Admission& creator) {
    const std::vector<Setting>& asked = creator.hello.settings;
    try {
        require_allowed(allowed_settings_, asked);
        if (!asked.empty()) {
            options.settings = change_settings(*rules_, options.settings.value_or(rules_->default_settings()), asked);
        }
    } catch (const Error& error) {
        return std::unexpected{Refusal{Reason::denied, error.what()}};
    }
    if (hooks_.on_create) {
        BasicMatchSetup<Bytes> setup = setup_of(*rules_, options);
        hooks_.on_create({options.name, id, newcomer_of(creator), asked, rules_}, setup);
        if (setup.refusal) return std::unexpected{Refusal{Reason::denied, *setup.refusal}};
        apply(std::move(setup), options);
    }
    return complete(std::move(options));
}

MatchRecipe MatchFactory::complete(MatchOptions options) {
    const std::string name = options.content_name;
    if (name.empty()) return {rules_, std::move(options)};
    if (!hooks_.load_content) throw Error{"there is no load_content hook for the content " + quoted(name)};

    std::unique_lock lock{mutex_};
    std::erase_if(by_content_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Rules> rules = by_content_[name].lock();
    if (!rules) {
        lock.unlock();
        rules = hooks_.load_content(name);
        lock.lock();
        by_content_[name] = rules;
    }
    return {std::move(rules), std::move(options)};
}

}  // namespace instep
