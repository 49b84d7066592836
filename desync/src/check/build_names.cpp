#include "build_names.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace instep::detail {
namespace {

enum Part : std::uint8_t { platform, compiler, optimisation, asserts };

/// Empty if the name has no such part.
std::string_view part_of(std::string_view name, Part part) {
    constexpr std::string_view separator = ", ";
    for (int skipped = 0; skipped < part; ++skipped) {
        const std::size_t end = name.find(separator);
        if (end == std::string_view::npos) return {};
        name.remove_prefix(end + separator.size());
    }
    return name.substr(0, name.find(separator));
}

bool differ_in(Part part, std::string_view left, std::string_view right) {
    return !part_of(left, part).empty() && !part_of(right, part).empty() && part_of(left, part) != part_of(right, part);
}

/// A system without its processor, or a compiler without its version.
std::string_view family_of(std::string_view part) {
    return part.substr(0, part.find_first_of("- "));
}

bool is_at_hand(std::string_view build, std::string_view other, const std::vector<std::string>& at_hand) {
    return std::ranges::all_of(std::array{platform, compiler, optimisation, asserts}, [&](Part part) {
        const std::string_view wanted = part_of(build, part);
        const bool is_family_enough = family_of(wanted) != family_of(part_of(other, part));
        return !differ_in(part, build, other) || std::ranges::any_of(at_hand, [&](const std::string& name) {
            return is_family_enough ? family_of(part_of(name, part)) == family_of(wanted)
                                    : part_of(name, part) == wanted;
        });
    });
}

}  // namespace

std::string causes_between(const std::string& left, const std::string& right) {
    std::string causes;
    if (differ_in(platform, left, right)) causes += "the sign of char, the width of long or the C library's maths; ";
    if (differ_in(platform, left, right) || differ_in(compiler, left, right)) {
        causes += "two draws in one expression, std::sort with ties, an unordered container or floating point; ";
    }
    if (differ_in(asserts, left, right)) causes += "a side effect inside an assert, since only one build has NDEBUG; ";
    if (differ_in(optimisation, left, right))
        causes += "undefined behaviour or floating point, since they are optimised differently; ";
    if (causes.empty())
        causes =
            "both were compiled alike, so step reads something of the machine, such as its number of cores or its "
            "locale; ";
    return causes + "or the builds have different sources, and the same version";
}

std::optional<std::string> missing_build(const std::string& left, const std::string& right,
                                         const std::vector<std::string>& at_hand) {
    if (!is_at_hand(right, left, at_hand)) return right;
    if (!is_at_hand(left, right, at_hand)) return left;
    return std::nullopt;
}

}  // namespace instep::detail
