#include <instep/sim/collider.hpp>

#include <utility>

#include "maths/integer_root.hpp"

namespace instep {
namespace {

using detail::Offset;
using detail::RoundedBox;

/// Dropping these bits keeps every product below within 62 bits.
constexpr std::int64_t coarseness = 8;

/// A fraction of a path. It is finer than Fixed, since 1/65536 of a long path is half a pixel.
using Time = std::int64_t;
constexpr Time path_end = Time{1} << 30;
constexpr Time never = path_end + 1;

struct Path {
    Offset start;
    Offset move;
};

Offset coarse(Offset offset) {
    return {offset.x / coarseness, offset.y / coarseness};
}

/// When a point on one axis enters and leaves (-half, half).
std::pair<Time, Time> time_between_walls(std::int64_t start, std::int64_t move, std::int64_t half) {
    if (move == 0) return {detail::magnitude(start) < half ? 0 : never, path_end};
    const Time low = (-half - start) * path_end / move;
    const Time high = (half - start) * path_end / move;
    return {std::min(low, high), std::max(low, high)};
}

Time time_into_box(const Path& path, Offset half) {
    const auto [enter_x, leave_x] = time_between_walls(path.start.x, path.move.x, half.x);
    const auto [enter_y, leave_y] = time_between_walls(path.start.y, path.move.y, half.y);
    const Time enter = std::max({enter_x, enter_y, Time{0}});
    return enter < std::min({leave_x, leave_y, path_end}) ? enter : never;
}

Time time_into_circle(const Path& path, Offset centre, std::int64_t radius) {
    // A short move is scaled up first, so that rounding its length does not bend the distances measured along it.
    const std::int64_t longer_side = std::max(detail::magnitude(path.move.x), detail::magnitude(path.move.y));
    if (longer_side == 0) return never;
    const std::int64_t stretch = std::max<std::int64_t>(path_end / longer_side, 1);
    const Offset heading{path.move.x * stretch, path.move.y * stretch};
    const std::int64_t heading_length = detail::nearest_root(heading.x * heading.x + heading.y * heading.y);

    const Offset to_centre{centre.x - path.start.x, centre.y - path.start.y};
    const std::int64_t aside = (heading.x * to_centre.y - heading.y * to_centre.x) / heading_length;
    if (detail::magnitude(aside) >= radius) return never;

    const std::int64_t ahead = (heading.x * to_centre.x + heading.y * to_centre.y) / heading_length;
    const std::int64_t half_chord = detail::nearest_root(radius * radius - aside * aside);
    const std::int64_t gap = std::max<std::int64_t>(ahead - half_chord, 0);
    if (ahead + half_chord <= 0 || gap * stretch > heading_length) return never;
    return gap * stretch * path_end / heading_length;
}

/// A rounded box is two crossed boxes and a circle on each corner.
Time time_into(const Path& path, Offset half, std::int64_t radius) {
    if (half.x == 0 && half.y == 0) return time_into_circle(path, {}, radius);
    if (radius == 0) return time_into_box(path, half);
    return std::min(
        {time_into_box(path, {half.x + radius, half.y}), time_into_box(path, {half.x, half.y + radius}),
         time_into_circle(path, {half.x, half.y}, radius), time_into_circle(path, {-half.x, half.y}, radius),
         time_into_circle(path, {half.x, -half.y}, radius), time_into_circle(path, {-half.x, -half.y}, radius)});
}

}  // namespace

std::optional<Fixed> first_overlap(const Collider& a, Vec2 a_start, const Collider& b, Vec2 b_start) {
    const RoundedBox both = RoundedBox::of(a) + RoundedBox::of(b);
    const Offset start = Offset::between(b_start, a_start);
    const Offset end = Offset::between(b.position, a.position);
    if (both.contains(start)) return 0_fx;

    const Path path{coarse(start), coarse({end.x - start.x, end.y - start.y})};
    const Time time = time_into(path, coarse(both.half), both.radius / coarseness);
    if (time != never) return Fixed::from_raw(static_cast<std::int32_t>(time / (path_end / Fixed::raw_one)));
    if (both.contains(end)) return 1_fx;
    return std::nullopt;
}

}  // namespace instep
