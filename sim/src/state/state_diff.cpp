#include <instep/sim/detail/state_diff.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>

#include <instep/sim/rng.hpp>

#include "document.hpp"
#include "path.hpp"
#include "value.hpp"
#include "value_text.hpp"

namespace instep {
namespace {

/// Generators further apart than this were not seeded alike.
constexpr std::int64_t max_believable_draws = std::int64_t{1} << 40U;
constexpr const char* absent = "absent";

std::string_view as_chars(const Value& value) {
    return {reinterpret_cast<const char*>(value.bytes().data()), value.bytes().size()};
}

bool same(const Value& left, const Value& right) {
    return as_chars(left) == as_chars(right);
}

Rng as_generator(const Value& value) {
    Parts words = value.parts();
    const std::uint64_t state = words.next().as_unsigned();
    return Rng::from_fields(state, words.next().as_unsigned());
}

std::string describe_distance(const Rng& left, const Rng& right) {
    const auto draws = draws_between(left, right);
    if (!draws || *draws > max_believable_draws || *draws < -max_believable_draws) return "seeded differently";
    return count_of(static_cast<std::uint64_t>(std::abs(*draws)), "draw") + (*draws > 0 ? " ahead" : " behind");
}

class Differ {
public:
    Differ(const Document& left, const Document& right, std::size_t keep) : left_{left}, right_{right}, keep_{keep} {
        compare_states(left.root(), right.root());
        const std::size_t far_objects = std::min(left.far_objects().size(), right.far_objects().size());
        for (std::size_t index = 0; index < far_objects; ++index) {
            const std::uint32_t number = left.far_objects()[index];
            compare_at('#' + std::to_string(number), left.objects()[number - 1],
                       right.objects()[right.far_objects()[index] - 1]);
        }
    }

    [[nodiscard]] StateDiff finish() && { return std::move(diff_); }

private:
    void compare_states(const Value& left, const Value& right) {
        const auto left_game = left.find("game");
        const auto right_game = right.find("game");
        if (!left_game || !right_game) return compare(left, right);

        compare(*left_game, *right_game);
        Parts lefts = left.parts();
        Parts rights = right.parts();
        for (const SchemaMember& member : left.type().members) {
            const Value left_member = lefts.next();
            const Value right_member = rights.next();
            if (member.name == "game") continue;
            if (left_game->find(member.name)) path_.emplace_back(std::string_view{"instep"});
            compare_at(std::string_view{member.name}, left_member, right_member);
            path_.clear();
        }
    }

    /// Equal pointers may lead to objects that differ.
    [[nodiscard]] bool is_surely_equal(const Value& left, const Value& right) const {
        return same(left, right) && (left_.objects().empty() || !left.layout().may_hold_pointer(left));
    }

    void compare_at(const PathStep& step, const Value& left, const Value& right) {
        if (is_surely_equal(left, right)) return;
        path_.push_back(step);
        compare(left, right);
        path_.pop_back();
    }

    void compare(const Value& left, const Value& right) {
        if (is_surely_equal(left, right)) return;
        switch (left.kind()) {
            case TypeKind::structure: return compare_structures(left, right);
            case TypeKind::array:
            case TypeKind::sequence: return compare_lists(left, right);
            case TypeKind::set:
            case TypeKind::map: return compare_by_key(left, right);
            case TypeKind::optional:
                if (left.size() != right.size()) break;
                return left.size() > 0 ? compare(left.parts().next(), right.parts().next()) : void();
            case TypeKind::unique_pointer:
                if (left.tagged() != right.tagged()) break;
                return left.size() > 0 ? compare_at(class_step(left), left.parts().next(), right.parts().next())
                                       : void();
            case TypeKind::shared_pointer:
            case TypeKind::weak_pointer: return compare_pointers(left, right);
            case TypeKind::record: return compare_records(left, right);
            case TypeKind::variant:
                if (left.alternative() != right.alternative()) break;
                return compare_at(Alternative{left.alternative()}, left.parts().next(), right.parts().next());
            default: break;
        }
        if (FieldDifference* field = add()) std::tie(field->left, field->right) = contrast(left, right);
    }

    void compare_structures(const Value& left, const Value& right) {
        if (left.type().is_engine()) return compare_engines(left, right);
        if (is_generator(left.layout().schema(), left.type())) return compare_generators(left, right);
        Parts lefts = left.parts();
        Parts rights = right.parts();
        for (const SchemaMember& member : left.type().members)
            compare_at(std::string_view{member.name}, lefts.next(), rights.next());
    }

    void compare_pointers(const Value& left, const Value& right) {
        const auto left_object = left_.object_at(left);
        const auto right_object = right_.object_at(right);
        if (left_object && right_object) return compare(*left_object, *right_object);
        const std::string left_target = left_.target_of(left);
        const std::string right_target = right_.target_of(right);
        if (left_target == right_target) return;
        if (FieldDifference* field = add()) {
            field->left = text_of(left_, left);
            field->right = text_of(right_, right);
        }
    }

    static std::string text_of(const Document& document, const Value& value) {
        if (!is_shared(value.kind())) return summarize(value);
        if (const auto object = document.object_at(value)) return summarize(*object);
        constexpr std::string_view prefix = "game.";
        const std::string target = document.target_of(value);
        return target.substr(target.starts_with(prefix) ? prefix.size() : 0);
    }

    /// From the first member that has another type on, the two no longer line up.
    void compare_records(const Value& left, const Value& right) {
        NamedParts lefts{left};
        NamedParts rights{right};
        while (!lefts.done() && !rights.done()) {
            const auto [step, left_item] = lefts.next();
            const auto [right_step, right_item] = rights.next();
            if (&left_item.type() != &right_item.type()) {
                add_lone(step, left_item, true);
                return add_lone(right_step, right_item, false);
            }
            compare_at(step, left_item, right_item);
        }
        if (lefts.done() && rights.done()) return;
        const bool is_left = !lefts.done();
        const auto [step, item] = (is_left ? lefts : rights).next();
        add_lone(step, item, is_left);
    }

    /// An engine's bytes may differ where its state does not, so they are named only if nothing else is.
    void compare_engines(const Value& left, const Value& right) {
        const auto compare_member = [&](std::string_view name) {
            const Value left_member = left.find(name).value();
            const Value right_member = right.find(name).value();
            if (name != "view" || left_member.size() == right_member.size())
                compare_at(name, left_member, right_member);
        };
        const std::uint64_t total_before = diff_.total;
        compare_member("view");
        if (diff_.total > total_before) return;
        compare_member("checksum");
        if (diff_.total == total_before || diff_.total > keep_) return;
        const std::string_view bytes = left.find("bytes").value().as_string();
        const auto place = std::ranges::mismatch(bytes, right.find("bytes").value().as_string()).in1;
        if (place != bytes.end())
            diff_.fields.back().note = "the saved bytes differ from byte " + std::to_string(place - bytes.begin());
    }

    void compare_generators(const Value& left, const Value& right) {
        FieldDifference* field = add();
        if (field == nullptr) return;
        Rng left_rng = as_generator(left);
        Rng right_rng = as_generator(right);
        field->note = describe_distance(left_rng, right_rng);
        field->left = "next " + std::to_string(left_rng.next());
        field->right = "next " + std::to_string(right_rng.next());
    }

    void compare_lists(const Value& left, const Value& right) {
        const std::size_t shorter = std::min(left.size(), right.size());
        const std::size_t extra = std::max(left.size(), right.size()) - shorter;
        const bool left_is_longer = left.size() > shorter;
        // One lost element shifts all that follow it. Lining up the lists' equal ends names that element alone.
        const std::size_t paired = extra == 0 ? shorter : shorter - equal_end(left, right);
        if (extra > 0) add_sizes(left, right);

        Parts lefts = left.parts();
        Parts rights = right.parts();
        for (std::size_t index = 0; index < paired; ++index) compare_at(index, lefts.next(), rights.next());
        for (std::size_t index = paired; index < paired + extra; ++index) {
            add_lone(index, (left_is_longer ? lefts : rights).next(), left_is_longer);
        }
    }

    /// How many elements at the end of one list equal those at the end of the other.
    static std::size_t equal_end(const Value& left, const Value& right) {
        Parts lefts = left.parts();
        Parts rights = right.parts();
        for (std::size_t size = left.size(); size > right.size(); --size) lefts.next();
        for (std::size_t size = right.size(); size > left.size(); --size) rights.next();
        std::size_t run = 0;
        while (!lefts.done()) run = same(lefts.next(), rights.next()) ? run + 1 : 0;
        return run;
    }

    void compare_by_key(const Value& left, const Value& right) {
        const std::uint64_t total_before = diff_.total;
        if (left.size() != right.size()) add_sizes(left, right);

        // The container's own order is unknown here, so keys are matched by their bytes.
        std::map<std::string_view, Value> unmatched;
        for_each_entry(right, [&](const Value& key, const Value& value) { unmatched.emplace(as_chars(key), value); });
        for_each_entry(left, [&](const Value& key, const Value& value) {
            const auto match = unmatched.extract(as_chars(key));
            if (match.empty()) return add_lone(key, value, true);
            compare_at(key, value, match.mapped());
        });
        for_each_entry(right, [&](const Value& key, const Value& value) {
            if (unmatched.contains(as_chars(key))) add_lone(key, value, false);
        });

        if (diff_.total > total_before || same(left, right)) return;
        if (FieldDifference* field = add()) {
            std::tie(field->left, field->right) = contrast(left, right);
            field->note = "in another order";
        }
    }

    /// An element of a set is both key and value.
    static void for_each_entry(const Value& container, const auto& visit) {
        for (Parts parts = container.parts(); !parts.done();) {
            const Value key = parts.next();
            visit(key, container.kind() == TypeKind::map ? parts.next() : key);
        }
    }

    void add_sizes(const Value& left, const Value& right) {
        path_.emplace_back(std::string_view{"size()"});
        if (FieldDifference* field = add()) {
            field->left = std::to_string(left.size());
            field->right = std::to_string(right.size());
        }
        path_.pop_back();
    }

    void add_lone(const PathStep& step, const Value& value, bool is_left) {
        path_.push_back(step);
        if (FieldDifference* field = add()) {
            field->left = is_left ? text_of(left_, value) : absent;
            field->right = is_left ? absent : text_of(right_, value);
        }
        path_.pop_back();
    }

    /// Counts a difference at the current path. Null if enough are described already.
    FieldDifference* add() {
        ++diff_.total;
        if (diff_.fields.size() >= keep_) return nullptr;
        diff_.fields.push_back({.path = path_text(path_)});
        return &diff_.fields.back();
    }

    const Document& left_;
    const Document& right_;
    std::size_t keep_;
    std::vector<PathStep> path_;
    StateDiff diff_;
};

}  // namespace

StateDiff diff_states(const Schema& schema, ByteView left, ByteView right, std::size_t keep) {
    const Layout layout{schema};
    const Document left_state{layout, left};
    const Document right_state{layout, right};
    return Differ{left_state, right_state, keep}.finish();
}

std::string format_fields(const StateDiff& diff, std::string_view left_name, std::string_view right_name) {
    // One long value should not push every other line's last column away.
    constexpr std::size_t max_column = 48;
    std::size_t path_width = 0;
    std::size_t left_width = 0;
    for (const FieldDifference& field : diff.fields) {
        if (field.path.size() <= max_column) path_width = std::max(path_width, field.path.size());
        if (field.left.size() <= max_column / 2) left_width = std::max(left_width, field.left.size());
    }
    const auto cell = [](const std::string& text, std::size_t width) {
        return escape_bytes(text) + std::string(std::max(width, text.size()) - text.size() + 3, ' ');
    };

    std::string text;
    for (const FieldDifference& field : diff.fields) {
        text.append("\n  ").append(cell(field.path, path_width));
        text.append(left_name).append(" ").append(cell(field.left, left_width));
        text.append(right_name).append(" ").append(escape_bytes(field.right));
        if (!field.note.empty()) text.append(" (").append(escape_bytes(field.note)).append(")");
    }
    if (diff.total > diff.fields.size()) text += "\n  and " + count_of(diff.total - diff.fields.size(), "more field");
    return text;
}

std::string format_desync(Tick tick, std::optional<Seat> seat, std::string_view client_build, const StateDiff& diff) {
    return "desync at tick " + std::to_string(tick) + (seat ? ", seat " + std::to_string(*seat) : ", a spectator") +
           " (" + escape_bytes(client_build) + ')' + format_fields(diff, "server", "client");
}

}  // namespace instep
