#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include <instep/sim/game.hpp>

namespace instep::test {

using TankKeys = Keys<Key::space, Key::left, Key::right>;

struct Shell {
    std::array<std::int32_t, 7> path{};
    std::int32_t splits = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(path), CEREAL_NVP(splits));
    }
};

/// One game for all the faults that need the whole tool. The command line chooses its rule, so it is compiled once.
struct Tanks {
    static constexpr std::string_view name = "tanks";
    static constexpr int version = 1;
    using Input = TankKeys;

    struct Content {
        std::vector<std::string> rows;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(rows));
        }
    };

    static inline void (*rule)(Tanks&, Step<Input>&) = nullptr;
    /// Selects the same rule after its fix.
    static inline bool is_mended = false;

    std::int32_t wind = 0;
    std::int32_t damage = 0;
    Fixed range;
    std::vector<Shell> shells{Shell{}};
    Scratch<std::vector<std::uint32_t>> work;
    /// Not saved.
    std::int32_t heat = 0;

    static Content load_content() {
        Content content;
        std::ifstream file{"level.txt", std::ios::binary};
        for (std::string row; std::getline(file, row);) content.rows.push_back(row);
        return content;
    }

    void step(Step<Input>& step, const Content& /*content*/) { rule(*this, step); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(wind), CEREAL_NVP(damage), CEREAL_NVP(range), CEREAL_NVP(shells));
    }
};

/// The tool for `Tanks`, from a file that is compiled without NDEBUG.
int tool_with_asserts(int argc, char** argv);

}  // namespace instep::test
