#include "ban_list.hpp"

#include <nlohmann/json.hpp>

#include "os/new_file.hpp"
#include "protocol/text.hpp"

namespace instep {

BanList::BanList(const ServerOptions& options) : path_{options.storage.state / "bans.json"} {
    if ((options.storage.state.empty() && !options.admin.listen) || !std::filesystem::exists(path_)) return;
    const auto fail = [&](const std::string& cause) {
        throw Error{quoted(path_to_utf8(path_)) + " is not a list of bans in UTF-8: " + quoted(cause)};
    };
    try {
        const Bytes bytes = read_file(path_);
        const auto list = nlohmann::json::parse(text_of(bytes));
        if (!list.is_array()) fail("expected a JSON array");
        for (const nlohmann::json& entry : list) {
            const Ban ban{entry.value("id", ""), entry.value("address", ""), entry.value("reason", "")};
            if (ban.id.empty() == ban.address.empty()) fail("each ban needs either an id or an address");
            add(ban);
        }
    } catch (const nlohmann::json::exception& error) {
        fail(error.what());
    }
}

std::optional<Ban> BanList::find(const std::string& player_id, const std::string& origin) const {
    const std::scoped_lock lock{mutex_};
    auto found = bans_.find({player_id, ""});
    if (found == bans_.end()) found = bans_.find({"", origin});
    if (found == bans_.end()) return std::nullopt;
    return Ban{found->first.first, found->first.second, found->second};
}

void BanList::add(const Ban& ban) {
    const std::scoped_lock lock{mutex_};
    if (bans_.size() >= max_bans) throw Error{"there are 100,000 bans already"};
    bans_[{ban.id, ban.address}] = ban.reason;
}

bool BanList::remove(const Ban& ban) {
    const std::scoped_lock lock{mutex_};
    return bans_.erase({ban.id, ban.address}) > 0;
}

std::string BanList::to_json() const {
    std::unique_lock lock{mutex_};
    const auto bans = bans_;
    lock.unlock();

    std::string text = "[";
    for (const auto& [who, reason] : bans) {
        const Field key = who.first.empty() ? Field{"address", who.second} : Field{"id", who.first};
        text += (text.size() > 1 ? ",\n" : "\n") + json_object({key, {"reason", reason}});
    }
    return text + (bans.empty() ? "]\n" : "\n]\n");
}

void BanList::write_file() const {
    replace_file(path_, bytes_of(to_json()));
}

}  // namespace instep
