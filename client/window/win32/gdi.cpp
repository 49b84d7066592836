#include "gdi.hpp"

#include <instep/sim/error.hpp>

namespace instep {
namespace {

thread_local GdiCounts counts;

}  // namespace

GdiCounts gdi_counts() {
    return counts;
}

void count_created(const void* handle, const char* what) {
    if (handle == nullptr) throw Error{std::string{"Windows could not create "} + what};
    ++counts.created;
}

void GdiDeleter::operator()(HGDIOBJ object) const {
    if (DeleteObject(object) != 0) ++counts.deleted;
}

void GdiDeleter::operator()(HDC context) const {
    if (DeleteDC(context) != 0) ++counts.deleted;
}

DibSection::DibSection(int width, int height) {
    BITMAPINFO format{};
    format.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                        .biWidth = width,
                        .biHeight = -height,  // Negative puts the top row first.
                        .biPlanes = 1,
                        .biBitCount = 32,
                        .biCompression = BI_RGB};
    void* pixels = nullptr;
    bitmap_ = own(CreateDIBSection(nullptr, &format, DIB_RGB_COLORS, &pixels, nullptr, 0), "a bitmap");
    context_ = own(CreateCompatibleDC(nullptr), "a device context");
    SelectObject(context_.get(), bitmap_.get());
    surface_ = {static_cast<std::uint32_t*>(pixels), width, height, width};
}

Surface DibSection::surface() const {
    GdiFlush();
    return surface_;
}

std::wstring to_utf16(std::string_view utf8) {
    const auto length = static_cast<int>(utf8.size());
    std::wstring utf16(utf8.size(), L'\0');
    utf16.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), length, utf16.data(), length));
    return utf16;
}

std::string to_utf8(std::wstring_view utf16) {
    constexpr int max_bytes_per_unit = 3;
    const auto length = static_cast<int>(utf16.size());
    std::string utf8(utf16.size() * max_bytes_per_unit, '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), length, utf8.data(), length * max_bytes_per_unit, nullptr,
                                    nullptr));
    return utf8;
}

}  // namespace instep
