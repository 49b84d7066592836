#include "document.hpp"
#include <instep/sim/detail/shared_objects.hpp>

#include <algorithm>
#include <array>
#include <deque>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

/// Of a home's path, which also bounds how deep the tree is.
constexpr std::size_t max_home_length = 160;
constexpr std::size_t max_home_steps = 64;

bool holds(const Value& value, const std::byte* wanted) {
    return wanted >= value.bytes().data() && wanted < value.bytes().data() + value.bytes().size();
}

}  // namespace

/// Finds the homes, breadth first.
class Document::Survey {
public:
    explicit Survey(Document& document) : document_{document} {
        search(document.root_, 0, false);
        settle();
        for (std::uint32_t number = 1; number <= document.objects_.size(); ++number) {
            if (!document.homes_[number - 1].path.empty()) continue;
            document.far_objects_.push_back(number);
            move_in({number, {nullptr, '#' + std::to_string(number)}, 0});
            settle();
        }
    }

private:
    struct Candidate {
        std::uint64_t number;
        Home home;
        std::size_t steps;
    };

    void search(const Value& value, std::size_t steps, bool is_in_container) {
        if (is_shared(value.kind())) return add(value, steps, is_in_container);
        if (!value.layout().may_hold_pointer(value)) return;
        is_in_container = is_in_container || is_counted(value.kind()) || value.kind() == TypeKind::array;
        for (NamedParts parts{value}; !parts.done();) {
            auto [step, part] = parts.next();
            path_.push_back(std::move(step));
            search(part, steps + 1, is_in_container);
            path_.pop_back();
        }
    }

    void add(const Value& pointer, std::size_t steps, bool is_in_container) {
        const std::uint64_t number = pointer.as_unsigned();
        if (number > document_.objects_.size()) throw DecodeError{"a pointer is to an object that is not there"};
        if (number == 0 || steps > max_home_steps || !document_.homes_[number - 1].path.empty()) return;
        std::string path = path_text(path_);
        if (path.size() > max_home_length) return;
        const std::size_t rank = pointer.kind() == TypeKind::weak_pointer ? 2 : std::size_t{!is_in_container};
        candidates_[rank].push_back({number, {pointer.bytes().data(), path.empty() ? "*" : std::move(path)}, steps});
    }

    void settle() {
        for (std::size_t rank = 0; rank < candidates_.size();) {
            if (candidates_[rank].empty()) {
                ++rank;
                continue;
            }
            const Candidate candidate = std::move(candidates_[rank].front());
            candidates_[rank].pop_front();
            move_in(candidate);
            rank = 0;
        }
    }

    void move_in(const Candidate& candidate) {
        const auto index = static_cast<std::size_t>(candidate.number - 1);
        if (!document_.homes_[index].path.empty()) return;
        document_.homes_[index] = candidate.home;
        path_ = {candidate.home.path};
        search(document_.objects_[index], candidate.steps, false);
    }

    Document& document_;
    std::vector<PathStep> path_;
    std::array<std::deque<Candidate>, 3> candidates_;
};

Document::Document(const Layout& layout, ByteView bytes)
    : root_{layout.read(bytes, &objects_)}, homes_(objects_.size()) {
    const Survey survey{*this};
}

std::optional<Value> Document::object_at(const Value& pointer) const {
    const auto number = static_cast<std::size_t>(pointer.as_unsigned());
    if (number == 0 || homes_[number - 1].pointer != pointer.bytes().data()) return std::nullopt;
    return objects_[number - 1];
}

std::string Document::target_of(const Value& pointer) const {
    const auto number = static_cast<std::size_t>(pointer.as_unsigned());
    return number == 0 ? "null" : homes_[number - 1].path;
}

FieldPlace Document::field_at(const std::byte* wanted) const {
    FieldPlace place{.value = root_};
    std::vector<PathStep> path;
    const auto object = std::ranges::find_if(objects_, [&](const Value& each) { return holds(each, wanted); });
    if (object != objects_.end()) {
        const Home& home = homes_[static_cast<std::size_t>(object - objects_.begin())];
        place.steps = home.pointer != nullptr ? field_at(home.pointer).steps : std::vector{~std::uint32_t{0}};
        place.value = *object;
        path.emplace_back(home.path);
    }
    std::uint32_t index = 0;
    for (NamedParts parts{place.value}; !parts.done();) {
        const auto [step, part] = parts.next();
        if (!holds(part, wanted)) {
            ++index;
            continue;
        }
        path.push_back(step);
        place.steps.push_back(std::exchange(index, 0));
        place.value = part;
        parts = NamedParts{part};
    }
    if (is_counted(place.value.kind())) path.emplace_back(std::string_view{"size()"});
    place.path = path_text(path);
    return place;
}

Bytes hashed_part(const Schema& schema, ByteView snapshot) {
    const Layout layout{schema};
    std::vector<Value> objects;
    const Value root = layout.read(snapshot, &objects);
    Bytes hashed;
    ByteWriter out{hashed};
    const auto copy = [&](const Value& value) {
        const std::size_t start = out.size();
        const std::byte* next = value.bytes().data();
        for_each_engine(value, [&](const Value& engine) {
            out.bytes({next, engine.bytes().data() + engine.parts().next().bytes().size()});
            out.number(std::uint32_t{0});
            out.number(std::uint8_t{0});
            next = engine.bytes().data() + engine.bytes().size();
        });
        out.bytes({next, value.bytes().data() + value.bytes().size()});
        return static_cast<std::uint32_t>(out.size() - start);
    };
    copy(root);
    std::vector<std::uint32_t> sizes(objects.size());
    std::ranges::transform(objects, sizes.begin(), copy);
    detail::end_object_table(out, sizes);
    return {hashed.begin(), hashed.begin() + static_cast<std::ptrdiff_t>(out.size())};
}

std::uint64_t hash_snapshot(const Schema& schema, ByteView snapshot) {
    return schema.has_engine() ? hash_bytes(hashed_part(schema, snapshot)) : hash_bytes(snapshot);
}

}  // namespace instep
