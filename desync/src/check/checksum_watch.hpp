#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "state/document.hpp"

namespace instep::detail {

/// Finds an engine whose checksum stays the same while its bytes change. No comparison of hashes could fail for it.
class ChecksumWatch {
public:
    void see(const Layout& layout, ByteView snapshot) {
        const Document state{layout, snapshot};
        std::size_t index = 0;
        const auto see_engine = [&](const Value& engine) {
            const Value checksum = engine.find("checksum").value();
            const std::uint64_t bytes = hash_bytes(engine.find("bytes").value().bytes());
            if (index == engines_.size())
                engines_.push_back({state.field_at(checksum.bytes().data()).path, checksum.as_unsigned(), bytes});
            Engine& seen = engines_[index++];
            seen.has_checksum_changed |= seen.checksum != checksum.as_unsigned();
            seen.have_bytes_changed |= seen.bytes != bytes;
        };
        for_each_engine(state.root(), see_engine);
        for (const Value& object : state.objects()) for_each_engine(object, see_engine);
    }

    /// Empty if there is none.
    [[nodiscard]] std::string stuck_field() const {
        for (const Engine& engine : engines_) {
            if (engine.have_bytes_changed && !engine.has_checksum_changed)
                return engine.path.substr(engine.path.find('.') + 1);
        }
        return {};
    }

private:
    struct Engine {
        std::string path;
        std::uint64_t checksum = 0;
        std::uint64_t bytes = 0;
        bool has_checksum_changed = false;
        bool have_bytes_changed = false;
    };

    std::vector<Engine> engines_;
};

}  // namespace instep::detail
