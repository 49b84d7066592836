#include "new_file.hpp"

#include <algorithm>
#include <cerrno>
#include <expected>
#include <fstream>
#include <string>
#include <system_error>

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#include <windows.h>

#include <sddl.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <instep/sim/error.hpp>

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "system.hpp"
#include "utc.hpp"

namespace instep {
namespace {

/// Only its owner may read the file, since replays and reports hold players' ids and data.
std::expected<std::FILE*, std::error_code> open_private(const std::filesystem::path& path, bool may_exist) {
#ifdef _WIN32
    const auto last_error = [] { return std::error_code{static_cast<int>(GetLastError()), std::system_category()}; };
    // Full access for the owner, the system and administrators, and nothing inherited from the folder.
    SECURITY_ATTRIBUTES security{.nLength = sizeof security};
    if (ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:P(A;;FA;;;OW)(A;;FA;;;SY)(A;;FA;;;BA)",
                                                             SDDL_REVISION_1, &security.lpSecurityDescriptor,
                                                             nullptr) == FALSE) {
        return std::unexpected{last_error()};
    }
    const HANDLE handle = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &security,
                                      may_exist ? OPEN_ALWAYS : CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    const bool exists = GetLastError() == ERROR_FILE_EXISTS;
    const std::error_code failure = exists ? std::make_error_code(std::errc::file_exists) : last_error();
    LocalFree(security.lpSecurityDescriptor);
    if (handle == INVALID_HANDLE_VALUE) return std::unexpected{failure};
    std::FILE* const file =
        _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_WRONLY | _O_APPEND), "ab");
#else
    const int descriptor =
        open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | (may_exist ? 0 : O_EXCL), S_IRUSR | S_IWUSR);
    std::FILE* const file = descriptor < 0 ? nullptr : fdopen(descriptor, "ab");
#endif
    if (file == nullptr) return std::unexpected{std::error_code{errno, std::generic_category()}};
    return file;
}

std::string file_name_for(std::string_view name) {
    std::string safe;
    for (const char32_t letter : decode_utf8(name)) {
        const std::string text = encode_utf8({&letter, 1});
        const bool is_plain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                              (letter >= 'A' && letter <= 'Z') || letter == '-' || letter == '_' ||
                              (letter >= 0x80 && !has_control_character(text));
        for (const char& byte : text) safe += is_plain ? std::string{byte} : '%' + to_hex(bytes_of({&byte, 1}));
    }
    return safe;
}

/// With the time in front, no name can be one that Windows reserves, or look like an option.
std::string stem_for(std::string_view name) {
    return format_utc(std::chrono::system_clock::now(), "%Y%m%d-%H%M%S") + (name.empty() ? "" : "-") +
           file_name_for(name);
}

}  // namespace

NewFile::NewFile(const std::filesystem::path& path) {
    if (!create(path)) fail_on_file("create", path, std::make_error_code(std::errc::file_exists));
}

NewFile::NewFile(const std::filesystem::path& folder, std::string_view name, std::string_view ending) {
    const std::string stem = stem_for(name);
    std::string number;
    for (int next = 2; !create(folder / path_from_utf8(stem + number + std::string{ending})); ++next) {
        number = '-' + std::to_string(next);
    }
}

std::filesystem::path NewFile::path_for(const std::filesystem::path& folder, std::string_view name,
                                        std::string_view ending) {
    return folder / path_from_utf8(stem_for(name).append(ending));
}

NewFile NewFile::reopen(const std::filesystem::path& path, std::uint64_t size) {
    NewFile file;
    file.create(path, true);
    std::error_code failure;
    std::filesystem::resize_file(path, size, failure);
    if (failure) fail_on_file("write", path, failure);
    file.size_ = size;
    return file;
}

bool NewFile::create(const std::filesystem::path& path, bool may_exist) {
    std::error_code failure;
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), failure);
    if (failure) fail_on_file("create", path.parent_path(), failure);

    path_ = path;
    const auto file = open_private(path, may_exist);
    if (!file && file.error() != std::errc::file_exists) fail_on_file("create", path, file.error());
    file_.reset(file.value_or(nullptr));
    return file.has_value();
}

void NewFile::write(ByteView bytes) {
    if (bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) {
        fail_on_file("write", path_, {errno, std::generic_category()});
    }
    size_ += bytes.size();
}

void NewFile::sync() {
#ifdef _WIN32
    const int outcome = _commit(_fileno(file_.get()));
#else
    const int outcome = fsync(fileno(file_.get()));
#endif
    if (outcome != 0) fail_on_file("write", path_, {errno, std::generic_category()});
}

void NewFile::write_or_discard(ByteView bytes) {
    try {
        write(bytes);
        sync();
    } catch (const Error&) {
        discard();
        throw;
    }
}

void NewFile::discard() {
    file_.reset();
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

void NewFile::Close::operator()(std::FILE* file) const {
    static_cast<void>(std::fclose(file));  // Every write was flushed and checked.
}

void replace_file(const std::filesystem::path& path, ByteView contents) {
    std::filesystem::path draft = path;
    draft += '.' + hash_text(random_number()) + ".tmp";
    NewFile{draft}.write_or_discard(contents);
    std::error_code failure;
    std::filesystem::rename(draft, path, failure);
    if (failure) {
        std::error_code ignored;
        std::filesystem::remove(draft, ignored);
        fail_on_file("write", path, failure);
    }
    sync_folder(std::filesystem::absolute(path).parent_path());
}

void sync_folder([[maybe_unused]] const std::filesystem::path& folder) {
#ifndef _WIN32  // NTFS has no such call, and logs its folders' changes itself.
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);  // Some file systems cannot, and nothing else would do.
    close(descriptor);
#endif
}

Bytes read_file(const std::filesystem::path& path, std::uint64_t offset, std::uint64_t max_size) {
    std::error_code failure;
    const std::uint64_t size = current_file_size(path, failure);
    if (failure) fail_on_file("read", path, failure);
    Bytes bytes(static_cast<std::size_t>(std::min(size - std::min(offset, size), max_size)));
    std::ifstream file{path, std::ios::binary};
    file.seekg(static_cast<std::streamoff>(std::min(offset, size)));
    file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    if (!file) fail_on_file("read", path, {errno, std::generic_category()});
    return bytes;
}

void fail_on_file(const char* action, const std::filesystem::path& path, std::error_code cause) {
    throw Error{std::string{"cannot "} + action + ' ' + quoted(path_to_utf8(path)) + ": " + error_text(cause)};
}

}  // namespace instep
