#ifdef _WIN32

#include "process.hpp"

#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"
#include "system.hpp"

namespace instep {
namespace {

/// This process's variables and one more, each ending in a zero. Of two with the same name, the first counts.
std::wstring environment_with(std::wstring block) {
    block += L'\0';
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own{GetEnvironmentStringsW(),
                                                                           &FreeEnvironmentStringsW};
    for (const wchar_t* entry = own.get(); entry != nullptr && *entry != 0; entry += std::wcslen(entry) + 1) {
        block.append(entry) += L'\0';
    }
    return block;
}

}  // namespace

void rerun_this_program(const RerunOptions& options) {
    constexpr DWORD longest_path = 32'768;
    std::wstring program(longest_path, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), longest_path));
    std::wstring command_line = GetCommandLineW();
    std::wstring environment =
        environment_with(path_from_utf8(options.variable).native() + L'=' + options.value.native());

    STARTUPINFOW startup{.cb = sizeof startup};
    PROCESS_INFORMATION child{};
    if (CreateProcessW(program.c_str(), command_line.data(), nullptr, nullptr, FALSE, CREATE_UNICODE_ENVIRONMENT,
                       environment.data(), nullptr, &startup, &child) == 0) {
        const std::error_code error{static_cast<int>(GetLastError()), std::system_category()};
        throw Error{"cannot start " + path_to_utf8(program) + ": " + error_text(error)};
    }
    WaitForSingleObject(child.hProcess, INFINITE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
}

bool run_in_shell(const std::string& command, const std::filesystem::path& input, const std::filesystem::path& output) {
    // cmd.exe strips the outer quotes, and no file name can contain one.
    const std::wstring line =
        L'"' + path_from_utf8(command).native() + L" < \"" + input.native() + L"\" > \"" + output.native() + L"\"\"";
    return _wsystem(line.c_str()) == 0;
}

void redirect_standard_streams(const std::filesystem::path& input, const std::filesystem::path& output) {
    if (_wfreopen(input.c_str(), L"rb", stdin) == nullptr || _wfreopen(output.c_str(), L"wb", stdout) == nullptr) {
        throw Error{"cannot open the files in " + path_to_utf8(input.parent_path())};
    }
}

bool stop_in_debugger() {
    if (IsDebuggerPresent() == 0) return false;
    DebugBreak();
    return true;
}

}  // namespace instep

#endif
