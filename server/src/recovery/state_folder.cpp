#include "state_folder.hpp"

#include <algorithm>
#include <set>

#include <instep/sim/error.hpp>

#include "os/new_file.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

namespace fs = std::filesystem;

/// The file then replaces results.old.jsonl.
constexpr std::uint64_t max_results_bytes = std::uint64_t{16} << 20U;

/// Gives the lock file's path.
fs::path prepare(const fs::path& folder) {
    std::error_code failure;
    if (fs::create_directories(folder, failure)) fs::permissions(folder, fs::perms::owner_all, failure);
    if (failure) fail_on_file("create", folder, failure);
    fs::path lock = folder / "lock";
    if (!fs::exists(lock)) static_cast<void>(NewFile::reopen(lock, 0));
    return lock;
}

}  // namespace

StateFolder::StateFolder(const fs::path& path) : path_{fs::absolute(path)}, lock_{prepare(path)} {
    const std::string name = quoted(path_to_utf8(path));
    if (!lock_.try_lock()) throw Error{"another server is using the state folder " + name};

    const std::string version = "instep state " + std::to_string(format_version);
    if (!fs::exists(path_ / "version")) replace_file(path_ / "version", bytes_of(version + '\n'));
    std::string found{text_of(read_file(path_ / "version", 0, 64))};
    found.erase(found.find_last_not_of("\r\n") + 1);
    if (found != version) {
        throw Error{"the state folder " + name + " is damaged or from a later Instep: its file \"version\" says " +
                    quoted(found) + ", and this build reads " + quoted(version)};
    }
}

std::array<std::byte, 32> StateFolder::seat_key() const {
    const fs::path file = path_ / "seat.key";
    if (!fs::exists(file)) replace_file(file, random_key());
    const Wiped<Bytes> stored{read_file(file, 0, 64)};
    std::array<std::byte, 32> key{};
    if (stored.size() != key.size()) {
        throw Error{quoted(path_to_utf8(file)) + " is damaged; delete it, and players must join their matches anew"};
    }
    std::ranges::copy(stored, key.begin());
    return key;
}

std::vector<std::string> StateFolder::match_ids() const {
    std::set<std::string> ids;
    for (const fs::directory_entry& entry : fs::directory_iterator{path_}) {
        const std::string id = path_to_utf8(entry.path().stem());
        const bool is_ours = std::ranges::count(match_extensions, path_to_utf8(entry.path().extension())) > 0;
        if (is_ours && id.size() == hash_text(0).size() && from_hex(id)) ids.insert(id);
    }
    return {ids.begin(), ids.end()};
}

void StateFolder::add_result(const std::string& json) const {
    const fs::path path = path_ / "results.jsonl";
    if (fs::exists(path) && fs::file_size(path) >= max_results_bytes) fs::rename(path, path_ / "results.old.jsonl");
    const std::uint64_t size = fs::exists(path) ? fs::file_size(path) : 0;
    // A crash or a full disk may have cut the last line short.
    const bool needs_break = size > 0 && text_of(read_file(path, size - 1)) != "\n";
    NewFile file = NewFile::reopen(path, size);
    file.write(bytes_of((needs_break ? "\n" : "") + json + '\n'));
    file.sync();
    if (size == 0) sync_folder(path_);
}

}  // namespace instep
