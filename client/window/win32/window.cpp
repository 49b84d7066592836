#include <algorithm>
#include <optional>
#include <utility>

#include <instep/client/win32_keys.hpp>
#include <instep/sim/error.hpp>

#include "backend.hpp"
#include "gdi.hpp"

#include <fcntl.h>
#include <imm.h>
#include <io.h>

namespace instep {
namespace {

constexpr const wchar_t* class_name = L"InstepWindow";
constexpr DWORD style = WS_OVERLAPPEDWINDOW;
constexpr wchar_t ctrl_v = 0x16;

std::wstring clipboard_text(HWND window) {
    std::wstring text;
    if (OpenClipboard(window) == 0) return text;
    HANDLE data = GetClipboardData(CF_UNICODETEXT);
    if (const void* locked = data != nullptr ? GlobalLock(data) : nullptr) {
        text = static_cast<const wchar_t*>(locked);
        GlobalUnlock(data);
    }
    CloseClipboard();
    return text;
}

/// Centres the window with the client area that `options` asks for at its monitor's DPI, or as much of it as fits.
void place(HWND window, const WindowOptions& options) {
    MONITORINFO monitor{.cbSize = sizeof(MONITORINFO)};
    GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &monitor);
    const RECT& work = monitor.rcWork;
    const UINT dpi = GetDpiForWindow(window);
    RECT frame{};
    AdjustWindowRectExForDpi(&frame, style, FALSE, 0, dpi);

    const Point border{frame.right - frame.left, frame.bottom - frame.top};
    const Point room = Point{work.right - work.left, work.bottom - work.top} - border;
    const Point wanted{options.width, options.height};
    const Point size = wanted * fitting_scale(wanted, room, static_cast<float>(dpi) / USER_DEFAULT_SCREEN_DPI) + border;
    const Point corner = Point{work.left + work.right, work.top + work.bottom} / 2 - size / 2;
    SetWindowPos(window, nullptr, static_cast<int>(corner.x), static_cast<int>(corner.y), static_cast<int>(size.x),
                 static_cast<int>(size.y), SWP_NOZORDER | SWP_NOACTIVATE);
}

/// The icon resource numbered 1, if the program has one.
HICON program_icon() {
    HICON icon = LoadIcon(GetModuleHandleW(nullptr), MAKEINTRESOURCE(1));
    return icon != nullptr ? icon : LoadIcon(nullptr, IDI_APPLICATION);
}

class Win32Backend final : public Backend {
public:
    Win32Backend(const WindowOptions& options, WindowInput& input) : input_{input}, adapter_{input.keys} {
        // Both calls fail harmlessly when they have been made before.
        SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
        const WNDCLASSW window_class{.style = CS_OWNDC | CS_HREDRAW | CS_VREDRAW,
                                     .lpfnWndProc = procedure,
                                     .hInstance = GetModuleHandleW(nullptr),
                                     .hIcon = program_icon(),
                                     .hCursor = LoadCursor(nullptr, IDC_ARROW),
                                     .lpszClassName = class_name};
        RegisterClassW(&window_class);

        window_ = CreateWindowExW(0, class_name, to_utf16(options.title).c_str(), style, CW_USEDEFAULT, CW_USEDEFAULT,
                                  options.width, options.height, nullptr, nullptr, window_class.hInstance, nullptr);
        if (window_ == nullptr) throw Error{"cannot open a window: Windows error " + std::to_string(GetLastError())};
        context_ = GetDC(window_);
        place(window_, options);
        SetWindowLongPtrW(window_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
        set_text_input(false);
        ShowWindow(window_, SW_SHOWNORMAL);
    }

    Win32Backend(const Win32Backend&) = delete;
    Win32Backend& operator=(const Win32Backend&) = delete;

    ~Win32Backend() override {
        SetWindowLongPtrW(window_, GWLP_USERDATA, 0);
        DestroyWindow(window_);
    }

    void poll() override {
        if (const std::optional<MSG> click = std::exchange(frame_click_, std::nullopt)) DispatchMessageW(&*click);
        MSG message{};
        while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0) {
            if (message.message == WM_QUIT) input_.closed = true;
            if (message.message == WM_NCLBUTTONDOWN && message.hwnd == window_) {
                // Dispatching it blocks until the drag ends. One more frame first tells the game that no key is down.
                input_.keys.release_all();
                frame_click_ = message;
                break;
            }
            TranslateMessage(&message);
            DispatchMessageW(&message);
            if (message.message == WM_KEYDOWN && input_.ends_frame()) break;
        }
        adapter_.flush();
        input_.typed += to_utf8(std::exchange(typed_, {}));
    }

    Surface surface() override {
        const SIZE size = client_size();
        if (size.cx == 0 || size.cy == 0) return {};
        if (!buffer_ || buffer_->surface().width != size.cx || buffer_->surface().height != size.cy) {
            buffer_.emplace(size.cx, size.cy);
        }
        return buffer_->surface();
    }

    void present() override {
        if (!buffer_) return;
        const Surface drawn = buffer_->surface();
        const SIZE size = client_size();
        if (size.cx == drawn.width && size.cy == drawn.height) {
            BitBlt(context_, 0, 0, size.cx, size.cy, buffer_->context(), 0, 0, SRCCOPY);
        } else {
            // No new frame is drawn while a border is being dragged.
            SetStretchBltMode(context_, COLORONCOLOR);
            StretchBlt(context_, 0, 0, size.cx, size.cy, buffer_->context(), 0, 0, drawn.width, drawn.height, SRCCOPY);
        }
    }

    void set_title(const std::string& title) override { SetWindowTextW(window_, to_utf16(title).c_str()); }
    void set_text_input(bool enabled) override { ImmAssociateContextEx(window_, nullptr, enabled ? IACE_DEFAULT : 0); }
    [[nodiscard]] float pixel_density() const override { return 1; }
    [[nodiscard]] bool is_minimized() const override { return IsIconic(window_) != 0; }

    [[nodiscard]] int refresh_rate() const override {
        MONITORINFOEXW monitor{};
        monitor.cbSize = sizeof monitor;
        GetMonitorInfoW(MonitorFromWindow(window_, MONITOR_DEFAULTTONEAREST), &monitor);
        DEVMODEW mode{};
        mode.dmSize = sizeof mode;
        EnumDisplaySettingsW(monitor.szDevice, ENUM_CURRENT_SETTINGS, &mode);
        return static_cast<int>(mode.dmDisplayFrequency);
    }

private:
    // NOLINTBEGIN(performance-no-int-to-ptr): Windows passes pointers as integers.
    static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
        auto* self = reinterpret_cast<Win32Backend*>(GetWindowLongPtrW(window, GWLP_USERDATA));
        if (self != nullptr && self->handle(message, wparam, lparam)) return message == WM_ERASEBKGND ? 1 : 0;
        return DefWindowProcW(window, message, wparam, lparam);
    }

    bool handle(UINT message, WPARAM wparam, LPARAM lparam) {
        switch (message) {
            case WM_CLOSE: input_.closed = true; return true;
            case WM_ERASEBKGND: return true;  // Every frame covers the window, and erasing first would flicker.
            case WM_PAINT:
                present();
                ValidateRect(window_, nullptr);
                return true;
            case WM_DPICHANGED: {
                const RECT& suggested = *reinterpret_cast<const RECT*>(lparam);
                MoveWindow(window_, suggested.left, suggested.top, suggested.right - suggested.left,
                           suggested.bottom - suggested.top, TRUE);
                return true;
            }
            case WM_CHAR:
                typed_ += wparam == ctrl_v ? clipboard_text(window_) : std::wstring{static_cast<wchar_t>(wparam)};
                return true;
            default: return adapter_.handle(window_, message, wparam, lparam);
        }
    }
    // NOLINTEND(performance-no-int-to-ptr)

    [[nodiscard]] SIZE client_size() const {
        RECT client{};
        GetClientRect(window_, &client);
        return {client.right, client.bottom};
    }

    WindowInput& input_;
    Win32Keys adapter_;
    HWND window_ = nullptr;
    HDC context_ = nullptr;  ///< The window's own, which goes with it.
    std::optional<DibSection> buffer_;
    std::optional<MSG> frame_click_;
    std::wstring typed_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const WindowOptions& options, WindowInput& input) {
    return std::make_unique<Win32Backend>(options, input);
}

void close_own_console() {
    DWORD process = 0;
    if (GetConsoleProcessList(&process, 1) != 1) return;
    // Windows reuses the numbers of the console's handles, so later output could reach another file.
    const int nowhere = _open("NUL", _O_WRONLY);
    if (nowhere < 0) return;
    for (std::FILE* stream : {stdout, stderr}) {
        if (_isatty(_fileno(stream)) != 0) _dup2(nowhere, _fileno(stream));
    }
    _close(nowhere);
    FreeConsole();
}

}  // namespace instep
