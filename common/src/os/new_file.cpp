#include "new_file.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"
#include "system.hpp"
#include "utc.hpp"

namespace instep {
namespace {

std::FILE* open_exclusively(const std::filesystem::path& path) {
#ifdef _WIN32
    // The C library that MinGW links to has no "x" mode.
    const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
#else
    return std::fopen(path.c_str(), "wbx");
#endif
}

[[noreturn]] void fail(const char* action, const std::filesystem::path& path, std::error_code cause) {
    throw Error{std::string{"cannot "} + action + ' ' + quoted(path_to_utf8(path)) + ": " + error_text(cause)};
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

}  // namespace

NewFile::NewFile(const std::filesystem::path& path) {
    if (!create(path)) fail("create", path, std::make_error_code(std::errc::file_exists));
}

NewFile::NewFile(const std::filesystem::path& folder, std::string_view name, std::string_view ending) {
    // With the time in front, no name can be one that Windows reserves, or look like an option.
    const std::string stem =
        format_utc(std::chrono::system_clock::now(), "%Y%m%d-%H%M%S") + (name.empty() ? "" : "-") + file_name_for(name);
    std::string number;
    for (int next = 2; !create(folder / path_from_utf8(stem + number + std::string{ending})); ++next) {
        number = '-' + std::to_string(next);
    }
}

bool NewFile::create(const std::filesystem::path& path) {
    std::error_code failure;
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), failure);
    if (failure) fail("create", path.parent_path(), failure);

    path_ = path;
    std::FILE* const file = open_exclusively(path);
    if (file == nullptr && errno != EEXIST) fail("create", path, {errno, std::generic_category()});
    file_.reset(file);
    return file != nullptr;
}

void NewFile::write(ByteView bytes) {
    if (bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) {
        fail("write", path_, {errno, std::generic_category()});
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

}  // namespace instep
