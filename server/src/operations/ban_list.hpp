#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <instep/server/server.hpp>

namespace instep {

/// Of a ticket's player id, or else of an address.
struct Ban {
    std::string id;
    /// As `origin_of` gives it.
    std::string address;
    std::string reason;

    [[nodiscard]] bool covers(const std::string& player_id, const std::string& origin) const {
        return id.empty() ? address == origin : id == player_id;
    }
    /// What the player is shown.
    [[nodiscard]] std::string message() const {
        return "banned from this server" + (reason.empty() ? "" : ": " + reason);
    }
};

/// Who may not join. It is kept in bans.json: in the state folder, or else in the working one. Any thread may use it.
class BanList {
public:
    static constexpr std::size_t max_bans = 100'000;

    /// Reads the file, if the server has a state folder or an admin API. Throws `Error` if it is not valid.
    explicit BanList(const ServerOptions& options);

    [[nodiscard]] std::optional<Ban> find(const std::string& player_id, const std::string& origin) const;

    /// Replaces an earlier ban of the same player or address. Throws `Error` past `max_bans`.
    void add(const Ban& ban);
    /// False if there is no such ban.
    [[nodiscard]] bool remove(const Ban& ban);

    [[nodiscard]] std::string to_json() const;
    /// Waits for the disk. Throws `Error`.
    void write_file() const;

private:
    std::filesystem::path path_;
    mutable std::mutex mutex_;
    /// The reasons, by id and address, of which one is empty.
    std::map<std::pair<std::string, std::string>, std::string> bans_;
};

}  // namespace instep
