#pragma once

#include <cstdint>
#include <instep/sim/detail/build_name.hpp>
#include <memory>
#include <string>
#include <utility>

#include <instep/sim/detail/describe.hpp>
#include <instep/sim/detail/rules.hpp>
#include <instep/sim/simulation.hpp>

namespace instep {

namespace detail {

/// The hash of the encoded schemas of the state and of the command.
[[nodiscard]] std::uint64_t fingerprint_of(const GameInfo& game);

}  // namespace detail

/// The `Rules` of the game `G`: the thin typed layer under the server, the client and the tools.
template <class G>
class GameRules final : public Rules {
public:
    using Input = typename G::Input;

    GameRules() : GameRules{default_content()} {}

    explicit GameRules(ContentOf<G> content) : content_{std::move(content)}, neutral_{encode(Input{})} {
        static_assert(check_game<G>());
        if (!is_valid_input(neutral_)) throw Error{"the default Input, which stands for no input, fails its validate"};
        constexpr bool floats = detail::AllowsFloats<G>;
        info_.build = detail::build_name;
        info_.state = with_default<State<G>>(
            [&](const State<G>& sample) { return describe<State<G>, floats>(&sample, &context_.traits); });
        detail::StateTraits input_traits;
        info_.input = describe<Input, floats>(nullptr, &input_traits);
        if (input_traits.has_shared_pointers || input_traits.has_engine)
            throw Error{"an Input cannot hold a shared_ptr, a weak_ptr or an External"};
        info_.settings = describe<SettingsOf<G>, floats>();
        info_.result = describe<ResultOf<G>, floats>();
        if constexpr (detail::HasCommand<G>) info_.command = describe<CommandOf<G>, floats>();
        info_.identity = {.simulation_revision = simulation_revision,
                          .name = std::string{G::name},
                          .version = G::version,
                          .fingerprint = detail::fingerprint_of(info_),
                          .content_hash = hash_bytes(encode(content_))};
        context_.content_hash = info_.identity.content_hash;
    }

    /// Simulations point at the content.
    GameRules(const GameRules&) = delete;
    GameRules& operator=(const GameRules&) = delete;

    [[nodiscard]] const ContentOf<G>& content() const { return content_; }

    /// `start`, with the game's own types.
    [[nodiscard]] Simulation<G> simulate(std::uint64_t seed, int tick_rate = instep::default_tick_rate,
                                         const SettingsOf<G>& settings = typed_default_settings()) const {
        return {context_, seed, tick_rate, settings};
    }

    /// `load`, with the game's own types.
    [[nodiscard]] Simulation<G> resume(ByteView snapshot) const { return {context_, snapshot}; }

    [[nodiscard]] const GameInfo& info() const override { return info_; }

    [[nodiscard]] DescribedValue described_content() const override {
        return {describe<ContentOf<G>, true>(&content_), encode(content_)};
    }

    [[nodiscard]] int default_tick_rate() const override {
        if constexpr (detail::HasTickRate<G>)
            return G::tick_rate;
        else
            return instep::default_tick_rate;
    }

    [[nodiscard]] std::size_t max_players() const override {
        if constexpr (detail::HasMaxPlayers<G>)
            return G::max_players;
        else
            return max_seats;
    }

    [[nodiscard]] Bytes default_settings() const override { return encode(typed_default_settings()); }
    [[nodiscard]] bool has_bot() const override { return detail::HasPlainBot<G> || detail::HasContentBot<G>; }

    [[nodiscard]] std::unique_ptr<AnySimulation> start(std::uint64_t seed, int tick_rate,
                                                       ByteView settings) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        return std::make_unique<Simulation<G>>(context_, seed, tick_rate, decode<SettingsOf<G>>(settings));
    }

    [[nodiscard]] std::unique_ptr<AnySimulation> load(ByteView snapshot) const override {
        return std::make_unique<Simulation<G>>(context_, snapshot);
    }

    void check_result(ByteView result) const override { static_cast<void>(decode<ResultOf<G>>(result)); }

    void check_command(ByteView command) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        static_cast<void>(detail::decode_command<G>(command));
    }

    [[nodiscard]] Bytes default_command() const override { return encode(CommandOf<G>{}); }

    [[nodiscard]] ByteView neutral_input() const override { return neutral_; }

    void guess_input(ByteView previous, Bytes& next) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        encode(Input{decode<Input>(previous).guess()}, next);
    }

    [[nodiscard]] bool merge_inputs(Bytes& older, ByteView newer) const override {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        auto merged = decode<Input>(older);
        if (!merged.merge(decode<Input>(newer))) return false;
        const Input unmerged = decode<Input>(older);
        encode(merged, older);
        if (older.size() <= max_input_bytes && is_valid_input(older)) return true;
        encode(unmerged, older);
        return false;
    }

private:
    static bool is_valid_input(ByteView input) {
        try {
            static_cast<void>(decode<Input>(input));
            return true;
        } catch (const DecodeError&) {
            return false;
        }
    }

    template <class T>
    static auto with_default(const auto& use) {
        const auto sample = std::make_unique<T>();
        auto result = use(*sample);
        if constexpr (detail::HasCerealPointers<T>) detail::CycleBreaker{*sample};
        return result;
    }

    static ContentOf<G> default_content() {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        if constexpr (detail::HasContent<G>)
            return G::load_content();
        else
            return {};
    }

    static SettingsOf<G> typed_default_settings() {
        [[maybe_unused]] const detail::FloatModeOf<G> mode;
        if constexpr (detail::HasSettings<G>)
            return with_default<State<G>>([](const State<G>& sample) { return sample.game.settings; });
        else
            return {};
    }

    ContentOf<G> content_;
    detail::GameContext context_{&content_, &typeid(ContentOf<G>)};
    Bytes neutral_;
    GameInfo info_;
};

/// The rules of `G`, with its default content. Every entry point of the library starts here, so that a struct which is
/// not quite a game gives one short compile error.
template <class G>
[[nodiscard]] std::shared_ptr<const Rules> make_rules() {
    if constexpr (check_game<G>()) {
        detail::require_storable<G, detail::AllowsFloats<G>>();
        return std::make_shared<const GameRules<G>>();
    } else {
        return nullptr;
    }
}

}  // namespace instep
