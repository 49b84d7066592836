#pragma once

#include <atomic>

#include <instep/sim/external.hpp>
#include <instep/sim/game_rules.hpp>

namespace instep::test {

struct EngineFlaws {
    bool has_checksum = false;
    bool uses_globals = false;
    bool forgets_speed = false;
    bool has_constant_checksum = false;
    bool reads_shown = false;
};

/// An outside engine that counts what is asked of it. With a checksum, its saved bytes differ each time.
template <EngineFlaws Kind>
class Machine {
public:
    static constexpr bool uses_globals = Kind.uses_globals;
    static inline std::atomic<int> saves = 0;
    static inline std::atomic<int> loads = 0;

    Machine() = default;
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    /// Not saved, so nothing may come between this and `run`.
    void set_push(std::uint32_t push) { memory().push = push; }
    void run() { memory().place += memory().speed = memory().speed / 2 + memory().push; }

    void save(Bytes& bytes) {
        const int count = ++saves;
        encode(std::tuple{memory().place, memory().speed, Kind.has_checksum ? count : 0}, bytes);
    }

    void load(ByteView bytes) {
        ++loads;
        const auto [place, speed, noise] = decode<std::tuple<std::uint32_t, std::uint32_t, int>>(bytes);
        memory().place = place;
        if (!Kind.forgets_speed) memory().speed = speed;
    }

    struct Memory {
        std::uint32_t place = 0;
        std::uint32_t speed = 0;
        std::uint32_t push = 0;

        void serialize(auto& archive) { archive(CEREAL_NVP(place)); }
    };

protected:
    [[nodiscard]] Memory& memory() const {
        static Memory globals;
        return uses_globals ? globals : own_;
    }

private:
    mutable Memory own_;
};

template <EngineFlaws Kind>
struct SummedMachine : Machine<Kind> {
    [[nodiscard]] std::uint64_t checksum() const {
        return Kind.has_constant_checksum ? 1 : std::uint64_t{this->memory().place} << 32U | this->memory().speed;
    }
    [[nodiscard]] auto view() const { return this->memory(); }
};

template <EngineFlaws Kind>
struct Driven {
    static constexpr std::string_view name = "driven";
    static constexpr int version = 1;
    using Input = Keys<Key::space>;
    using Engine = std::conditional_t<Kind.has_checksum, SummedMachine<Kind>, Machine<Kind>>;

    /// Stands for a speaker.
    static inline std::vector<Tick> shown;
    External<Engine> engine;

    void step(Step<Input>& step) {
        std::uint32_t push = 1 + step.rng().below(9);
        for (const auto& player : step.players()) push += player.is_down(Key::space) ? 50 : 0;
        if (step.is_shown()) shown.push_back(step.tick());
        engine->set_push(push + std::uint32_t{Kind.reads_shown && step.is_shown()});
        engine->run();
    }

    void serialize(auto& archive) { archive(CEREAL_NVP(engine)); }
};

}  // namespace instep::test
