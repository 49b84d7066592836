#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <llhttp.h>

#include "protocol/text.hpp"

namespace instep {

/// Assembles one HTTP request or reply from slices of a stream, with llhttp.
class HttpReader {
public:
    enum class Progress : std::uint8_t { more, done, invalid };

    /// For the whole message.
    static constexpr std::size_t max_bytes = std::size_t{64} << 10U;

    explicit HttpReader(llhttp_type_t type) {
        settings_.on_url = append_to<&HttpReader::target_>;
        settings_.on_body = append_to<&HttpReader::body_>;
        settings_.on_message_complete = [](llhttp_t* /*parser*/) -> int { return HPE_PAUSED; };
        llhttp_init(&parser_, type, &settings_);
        parser_.data = this;
    }
    HttpReader(const HttpReader&) = delete;
    HttpReader& operator=(const HttpReader&) = delete;

    [[nodiscard]] Progress add(ByteView bytes) {
        received_ += bytes.size();
        if (received_ > max_bytes) return Progress::invalid;
        const llhttp_errno_t outcome = llhttp_execute(&parser_, text_of(bytes).data(), bytes.size());
        if (outcome == HPE_PAUSED) return Progress::done;
        return outcome == HPE_OK ? Progress::more : Progress::invalid;
    }

    [[nodiscard]] llhttp_method_t method() const { return static_cast<llhttp_method_t>(parser_.method); }
    [[nodiscard]] const std::string& target() const { return target_; }
    [[nodiscard]] int status() const { return parser_.status_code; }
    [[nodiscard]] const std::string& body() const { return body_; }

private:
    template <std::string HttpReader::* Part>
    static int append_to(llhttp_t* parser, const char* text, std::size_t size) {
        (static_cast<HttpReader*>(parser->data)->*Part).append(text, size);
        return HPE_OK;
    }

    llhttp_settings_t settings_{};
    llhttp_t parser_{};
    std::size_t received_ = 0;
    std::string target_;
    std::string body_;
};

}  // namespace instep
