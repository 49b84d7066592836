#pragma once

#include <cstdint>
#include <source_location>
#include <string>
#include <vector>

#include <cereal/cereal.hpp>

namespace instep::detail {

/// One number from a generator, and the call in the game's source that asked for it.
struct Draw {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::int64_t bound = 0;
    std::uint32_t value = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(file), CEREAL_NVP(line), CEREAL_NVP(column), CEREAL_NVP(bound), CEREAL_NVP(value));
    }
};

/// Notes the draws that this thread makes while it lives. Only one may live at a time.
class DrawLog {
public:
    DrawLog();
    DrawLog(const DrawLog&) = delete;
    DrawLog& operator=(const DrawLog&) = delete;
    ~DrawLog();

    [[nodiscard]] std::vector<Draw> draws() const;

    /// Every draw reads this, so it is no `thread_local`, which costs a call with MinGW.
    static inline bool is_on = false;
    static void add(std::source_location caller, std::int64_t bound, std::uint32_t value);

private:
    struct Entry {
        std::source_location caller;
        std::int64_t bound;
        std::uint32_t value;
    };

    std::vector<Entry> entries_;
};

}  // namespace instep::detail
