#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <variant>

#include <instep/server/server.hpp>

namespace instep {

/// Holds connections to their limits. Any thread may use it, and it must outlive its permits.
class ConnectionCount {
public:
    /// Counts as one connection while it lives.
    using Permit = std::shared_ptr<const void>;

    explicit ConnectionCount(const ServerLimits& limits) : limits_{limits} {}

    [[nodiscard]] std::variant<Permit, Refusal> take(const std::string& origin);
    [[nodiscard]] std::size_t total() const;

    /// Newcomers leave the last sixteenth of the connections to players who are reconnecting.
    [[nodiscard]] bool has_room_for_newcomer() const {
        return total() <= limits_.connections - limits_.connections / 16;
    }

private:
    void release(const std::string& origin);

    ServerLimits limits_;
    mutable std::mutex mutex_;
    std::map<std::string, std::size_t> by_origin_;
    std::size_t total_ = 0;
};

}  // namespace instep
