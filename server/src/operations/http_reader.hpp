#pragma once

#include <algorithm>
#include <cctype>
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

    /// `max_bytes` is for the whole message.
    HttpReader(llhttp_type_t type, std::size_t max_bytes) : max_bytes_{max_bytes} {
        settings_.on_header_field = append_to<&HttpReader::header_name_>;
        settings_.on_header_value = append_to<&HttpReader::header_value_>;
        settings_.on_header_value_complete = keep_header;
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
        if (received_ > max_bytes_) return Progress::invalid;
        const llhttp_errno_t outcome = llhttp_execute(&parser_, text_of(bytes).data(), bytes.size());
        if (outcome == HPE_PAUSED) return Progress::done;
        return outcome == HPE_OK ? Progress::more : Progress::invalid;
    }

    [[nodiscard]] llhttp_method_t method() const { return static_cast<llhttp_method_t>(parser_.method); }
    [[nodiscard]] const std::string& target() const { return target_; }
    [[nodiscard]] int status() const { return parser_.status_code; }
    [[nodiscard]] const std::string& body() const { return body_; }
    [[nodiscard]] const std::string& authorization() const { return authorization_; }

private:
    template <std::string HttpReader::* Part>
    static int append_to(llhttp_t* parser, const char* text, std::size_t size) {
        (static_cast<HttpReader*>(parser->data)->*Part).append(text, size);
        return HPE_OK;
    }

    static int keep_header(llhttp_t* parser) {
        auto& self = *static_cast<HttpReader*>(parser->data);
        const auto lower = [](unsigned char letter) { return std::tolower(letter); };
        if (std::ranges::equal(self.header_name_, std::string_view{"authorization"}, {}, lower)) {
            self.authorization_ = self.header_value_;
        }
        self.header_name_.clear();
        self.header_value_.clear();
        return HPE_OK;
    }

    std::size_t max_bytes_;
    llhttp_settings_t settings_{};
    llhttp_t parser_{};
    std::size_t received_ = 0;
    std::string target_;
    std::string header_name_;
    std::string header_value_;
    std::string authorization_;
    std::string body_;
};

}  // namespace instep
