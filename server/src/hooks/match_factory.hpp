#pragma once

#include <expected>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <instep/server/detail/hooks.hpp>

namespace instep {

/// What one match is played with.
struct MatchRecipe {
    std::shared_ptr<const Rules> rules;
    MatchOptions options;
};

[[nodiscard]] Newcomer newcomer_of(const Admission& admission);

/// Decides each match's rules and options, from the server's, the creator's wishes and the owner's hooks.
/// Any thread may use it. Its calls last as long as those hooks do, and throw what they throw.
class MatchFactory {
public:
    /// Throws `Error` if the hooks are another game's.
    MatchFactory(std::shared_ptr<const Rules> rules, AnyServerHooks hooks, std::vector<std::string> allowed_settings);

    [[nodiscard]] const AnyServerHooks& hooks() const { return hooks_; }
    /// If not, the calls below are quick.
    [[nodiscard]] bool calls_hooks() const { return hooks_.on_create || hooks_.load_content; }

    [[nodiscard]] std::expected<MatchRecipe, Refusal> create(MatchOptions options, const std::string& id,
                                                             const Admission& creator);
    /// The rules with the content that the options name.
    [[nodiscard]] MatchRecipe complete(MatchOptions options);

private:
    const std::shared_ptr<const Rules> rules_;
    const AnyServerHooks hooks_;
    const std::vector<std::string> allowed_settings_;
    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<const Rules>> by_content_;
};

}  // namespace instep
