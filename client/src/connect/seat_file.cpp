#include "seat_file.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

#include <instep/client/connect.hpp>

#include "os/program.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".seat";
/// A file dates from when its seat was taken, so this must outlast any match.
constexpr std::chrono::days kept_for{7};

enum class Opening : std::uint8_t { existing, created };

/// Null if the file cannot be opened or someone holds it. A child process does not inherit it.
std::FILE* open_exclusively(const fs::path& path, Opening opening) {
#ifdef _WIN32
    // Files under %LOCALAPPDATA% inherit an access list that admits only their user and administrators.
    const int flags = _O_RDWR | _O_BINARY | _O_NOINHERIT | (opening == Opening::created ? _O_CREAT | _O_EXCL : 0);
    int descriptor = -1;
    if (_wsopen_s(&descriptor, path.c_str(), flags, _SH_DENYRW, _S_IREAD | _S_IWRITE) != 0) return nullptr;
    return _fdopen(descriptor, "r+b");
#else
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | (opening == Opening::created ? O_CREAT | O_EXCL : 0);
    const int descriptor = open(path.c_str(), flags, S_IRUSR | S_IWUSR);
    if (descriptor < 0) return nullptr;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return fdopen(descriptor, "r+b");
    close(descriptor);
    return nullptr;
#endif
}

/// Leaves out empty files: their makers may be about to lock them.
std::vector<std::pair<fs::file_time_type, fs::path>> seat_files_newest_first(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; !error && entry != fs::end(entry); entry.increment(error)) {
        std::error_code vanished;
        if (entry->path().extension() != extension || fs::file_size(*entry, vanished) == 0) continue;
        files.emplace_back(entry->last_write_time(vanished), entry->path());
    }
    std::ranges::sort(files, std::greater{});
    return files;
}

}  // namespace

fs::path default_seat_folder() {
    const fs::path ours = fs::path{"instep"} / "seats";
#ifdef _WIN32
    if (const auto state = nonempty_environment_variable("LOCALAPPDATA")) return path_from_utf8(*state) / ours;
#else
    if (const auto state = nonempty_environment_variable("XDG_STATE_HOME")) return path_from_utf8(*state) / ours;
    if (const auto home = nonempty_environment_variable("HOME"))
        return path_from_utf8(*home) / ".local" / "state" / ours;
#endif
    return {};
}

SeatFile::SeatFile(fs::path folder, std::string_view key)
    : folder_{std::move(folder)}, prefix_{hash_text(hash_bytes(bytes_of(key))) + "-"} {
    const auto files = seat_files_newest_first(folder_);
    const auto stale_before = fs::file_time_type::clock::now() - kept_for;
    for (const auto& [written, path] : files) {
        if (written < stale_before && take_over(path)) forget();
    }
    for (const auto& [written, path] : files) {
        if (path_to_utf8(path.filename()).starts_with(prefix_) && take_over(path)) return;
    }
}

void SeatFile::keep(ByteView secret) {
    if (folder_.empty() || std::ranges::equal(secret, secret_)) return;
    forget();

    std::array<std::byte, 8> unique{};
    random_bytes(unique);
    path_ = folder_ / (prefix_ + to_hex(unique) + std::string{extension});
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    file_.reset(open_exclusively(path_, Opening::created));
    // A crash of the process loses nothing that was flushed.
    const bool is_kept = file_ && std::fwrite(secret.data(), 1, secret.size(), file_.get()) == secret.size() &&
                         std::fflush(file_.get()) == 0;
    if (!is_kept) forget();
    secret_.assign(secret.begin(), secret.end());  // Even then, or a full disk would be tried again on every tick.
}

void SeatFile::forget() {
    secret_.clear();
    if (!file_) return;
    file_.reset();  // Windows cannot remove an open file. Whoever slips in finds a secret that no longer works.
    std::error_code ignored;
    fs::remove(path_, ignored);
}

bool SeatFile::take_over(const fs::path& path) {
    file_.reset(open_exclusively(path, Opening::existing));
    if (!file_) return false;
    path_ = path;
    secret_.resize(max_secret_bytes);
    secret_.resize(std::fread(secret_.data(), 1, secret_.size(), file_.get()));
    return true;
}

void SeatFile::Close::operator()(std::FILE* file) const {
    std::fclose(file);
}

}  // namespace instep
