// The standard headers that most of Instep's own files use. Only its own build reads this.

#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <cereal/cereal.hpp>

// With <chrono>, GCC 16 instantiates all of std::format in every file, which takes half a second. It skips
// that only in C++20, by these same declarations. Instep does not call std::format.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
namespace std::__format {  // NOLINT
extern template _Sink_iter<char> __do_vformat_to<char, 1>(_Sink_iter<char>, string_view, format_context&);
extern template _Sink_iter<wchar_t> __do_vformat_to<wchar_t, 1>(_Sink_iter<wchar_t>, wstring_view, wformat_context&);
}  // namespace std::__format
#endif
