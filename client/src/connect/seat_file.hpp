#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <instep/sim/detail/bytes.hpp>

namespace instep {

/// Keeps a seat's secret on disk, so that a client that crashed gets the seat back when it is started again.
///
/// The file is locked for as long as its process lives. An unlocked one was therefore abandoned, and two live clients
/// never hold the same secret. Nothing here throws for a folder that is missing, full or read-only: the match goes
/// on, without this protection.
class SeatFile {
public:
    /// Takes over the newest abandoned file for `key`, which says whose seat it is and in which match.
    /// With an empty `folder` nothing is kept.
    SeatFile(std::filesystem::path folder, std::string_view key);

    /// What the abandoned file held, or what was kept since. Empty if neither.
    [[nodiscard]] const Bytes& secret() const { return secret_; }

    /// At most `max_secret_bytes`. The file stays behind when this object goes, as it would after a crash.
    void keep(ByteView secret);
    /// Removes the file, once the seat is no more.
    void forget();
    /// Abandons the file now, for the next client to take over.
    void release() { file_.reset(); }

    static constexpr std::size_t max_secret_bytes = 1024;

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };

    [[nodiscard]] bool take_over(const std::filesystem::path& path);

    std::filesystem::path folder_;
    std::string prefix_;
    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Close> file_;
    Bytes secret_;
};

}  // namespace instep
