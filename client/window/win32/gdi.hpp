#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <windows.h>

#include <instep/window/canvas.hpp>

namespace instep {

/// Counts of what passed through `own`. Windows allows a process 10,000 GDI objects, and Wine does not count them.
struct GdiCounts {
    std::int64_t created = 0;
    std::int64_t deleted = 0;
};

/// For the calling thread.
[[nodiscard]] GdiCounts gdi_counts();

struct GdiDeleter {
    void operator()(HGDIOBJ object) const;
    void operator()(HDC context) const;
};

template <class Handle>
using GdiObject = std::unique_ptr<std::remove_pointer_t<Handle>, GdiDeleter>;

/// Throws `Error` naming `what` if `handle` is null.
void count_created(const void* handle, const char* what);

/// Takes a new GDI object. Every one that Instep creates passes through here.
template <class Handle>
[[nodiscard]] GdiObject<Handle> own(Handle handle, const char* what) {
    count_created(handle, what);
    return GdiObject<Handle>{handle};
}

/// A bitmap that both GDI and the CPU can draw on.
class DibSection {
public:
    DibSection(int width, int height);

    [[nodiscard]] HDC context() const { return context_.get(); }
    /// Waits until GDI has finished with the pixels.
    [[nodiscard]] Surface surface() const;

private:
    Surface surface_;
    // In this order, because a bitmap cannot be deleted while a device context has it selected.
    GdiObject<HBITMAP> bitmap_;
    GdiObject<HDC> context_;
};

[[nodiscard]] std::wstring to_utf16(std::string_view utf8);
[[nodiscard]] std::string to_utf8(std::wstring_view utf16);

}  // namespace instep
