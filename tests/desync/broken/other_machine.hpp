#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <instep/sim/detail/rules.hpp>

namespace instep::test {

/// A game as another machine runs it: the test decides how each step is taken, and what the build says it is.
class OtherMachine final : public Rules {
public:
    using Stepper = std::function<void(AnySimulation& simulation, ByteView turn)>;

    OtherMachine(std::shared_ptr<const Rules> rules, GameInfo info, Stepper stepper)
        : rules_{std::move(rules)}, info_{std::move(info)}, stepper_{std::move(stepper)} {}

    const GameInfo& info() const override { return info_; }
    DescribedValue described_content() const override { return rules_->described_content(); }
    int default_tick_rate() const override { return rules_->default_tick_rate(); }
    std::size_t max_players() const override { return rules_->max_players(); }
    void check_result(ByteView result) const override { rules_->check_result(result); }
    Bytes default_settings() const override { return rules_->default_settings(); }
    void check_command(ByteView command) const override { rules_->check_command(command); }
    Bytes default_command() const override { return rules_->default_command(); }
    bool has_bot() const override { return rules_->has_bot(); }
    ByteView neutral_input() const override { return rules_->neutral_input(); }
    void guess_input(ByteView previous, Bytes& next) const override { rules_->guess_input(previous, next); }
    bool merge_inputs(Bytes& older, ByteView newer) const override { return rules_->merge_inputs(older, newer); }

    std::unique_ptr<AnySimulation> start(std::uint64_t seed, int tick_rate, ByteView settings) const override {
        return std::make_unique<Run>(rules_->start(seed, tick_rate, settings), stepper_);
    }
    std::unique_ptr<AnySimulation> load(ByteView snapshot) const override {
        return std::make_unique<Run>(rules_->load(snapshot), stepper_);
    }

private:
    class Run final : public AnySimulation {
    public:
        Run(std::unique_ptr<AnySimulation> inner, const Stepper& stepper)
            : inner_{std::move(inner)}, stepper_{stepper} {}

        void step(ByteView turn) override { stepper_(*inner_, turn); }
        void step_shown(ByteView turn) override { step(turn); }

        bool asks_if_shown() const override { return inner_->asks_if_shown(); }
        bool has_engine() const override { return inner_->has_engine(); }
        std::uint64_t hash(Bytes& buffer) const override { return inner_->hash(buffer); }
        Tick tick() const override { return inner_->tick(); }
        int tick_rate() const override { return inner_->tick_rate(); }
        bool is_seated(Seat seat) const override { return inner_->is_seated(seat); }
        std::vector<SeatedPlayer> seated_players() const override { return inner_->seated_players(); }
        std::span<const Removal> removals() const override { return inner_->removals(); }
        void save(Bytes& snapshot) const override { inner_->save(snapshot); }
        std::unique_ptr<AnySimulation> clone() const override {
            return std::make_unique<Run>(inner_->clone(), stepper_);
        }
        void assign(const AnySimulation& other) override { inner_->assign(*static_cast<const Run&>(other).inner_); }
        void guess_input(Seat seat, Bytes& input) const override { inner_->guess_input(seat, input); }
        void play_bot(Seat seat, Rng& rng, Bytes& input) const override { inner_->play_bot(seat, rng, input); }
        std::size_t effect_count() const override { return inner_->effect_count(); }
        void save_effect(std::size_t index, Bytes& effect) const override { inner_->save_effect(index, effect); }
        std::optional<Bytes> result() const override { return inner_->result(); }
        bool at_break() const override { return inner_->at_break(); }

    private:
        std::unique_ptr<AnySimulation> inner_;
        const Stepper& stepper_;
    };

    std::shared_ptr<const Rules> rules_;
    GameInfo info_;
    Stepper stepper_;
};

}  // namespace instep::test
