#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <instep/sim/detail/group.hpp>

namespace instep::detail {

/// A fast object's first touch of another within a tick.
struct Impact {
    Fixed time;
    std::uint32_t rule = 0;
    std::uint32_t found = 0;  ///< The place in that rule's list of this tick's overlaps.

    friend auto operator<=>(const Impact&, const Impact&) = default;
};

/// Moves each pair's places down past the gaps in their groups.
void close_gaps(std::vector<Pair>& pairs, Places first_gaps, Places second_gaps);

/// Throws `DecodeError` unless the pairs ascend and name two different objects that exist.
void validate_pairs(const std::vector<Pair>& pairs, std::size_t first_count, std::size_t second_count, bool one_group);

/// Which objects of one group touch which of another, and the calls of `A::touch` that follow.
///
/// A contact holds places, not ids. Both ascend together, so the list stays sorted as groups change, and one merge
/// with this tick's overlaps tells enter, stay and exit apart with no look-up.
template <Object A, Object B>
class Contacts {
public:
    /// Finds this tick's overlaps before any `touch` can move an object. Those along a fast path go to `impacts`.
    void find(Group<A>& as, Group<B>& bs, std::uint32_t rule, std::vector<Impact>& impacts) {
        std::vector<Pair>& found = scratch_->found;
        found.clear();
        if (as.objects().empty() || bs.objects().empty()) return;
        as.bounds().find_pairs(bs.bounds(), found);

        std::uint32_t kept = 0;
        for (const Pair pair : found) {
            const Collider a = collider_of(as.objects()[pair.first]);
            const Collider b = collider_of(bs.objects()[pair.second]);
            found[kept] = pair;
            if constexpr (is_swept) {
                const auto time = first_overlap(a, as.start_of(pair.first), b, bs.start_of(pair.second));
                if (!time) continue;
                if (!std::binary_search(pairs_.begin(), pairs_.end(), pair)) impacts.push_back({*time, rule, kept});
                ++kept;
            } else {
                kept += static_cast<std::uint32_t>(overlap(a, b));
            }
        }
        found.resize(kept);
        if constexpr (is_swept) scratch_->has_entered.assign(kept, false);
    }

    template <class Context>
    void report(Group<A>& as, Group<B>& bs, const Impact& impact, Context& context) {
        scratch_->has_entered[impact.found] =
            touch_if_in_play(as, bs, scratch_->found[impact.found], Touch::enter, context);
    }

    /// Reports all but the impacts, in order of place.
    template <class Context>
    void report(Group<A>& as, Group<B>& bs, Context& context) {
        std::vector<Pair>& found = scratch_->found;
        auto old = pairs_.begin();
        std::size_t kept = 0;
        for (std::size_t index = 0; index < found.size(); ++index) {
            const Pair pair = found[index];
            for (; old != pairs_.end() && *old < pair; ++old) touch(as, bs, *old, Touch::exit, context);
            if (old != pairs_.end() && *old == pair) {
                touch_if_in_play(as, bs, *old++, Touch::stay, context);
            } else if (is_swept ? !scratch_->has_entered[index]
                                : !touch_if_in_play(as, bs, pair, Touch::enter, context)) {
                continue;
            }
            found[kept++] = pair;
        }
        for (; old != pairs_.end(); ++old) touch(as, bs, *old, Touch::exit, context);
        pairs_.assign(found.data(), found.data() + kept);
    }

    /// Ends the contacts of removed objects, while those can still be read.
    template <class Context>
    void part_from_removed(Group<A>& as, Group<B>& bs, Context& context) {
        if (!as.ids().has_removed() && !bs.ids().has_removed()) return;
        std::size_t kept = 0;
        for (const Pair pair : pairs_) {
            if (is_in_play(as, bs, pair))
                pairs_[kept++] = pair;
            else
                touch(as, bs, pair, Touch::exit, context);
        }
        pairs_.resize(kept);
    }

    /// Call it after the groups have settled.
    void follow(Group<A>& as, Group<B>& bs) {
        if (!as.gaps().empty() || !bs.gaps().empty()) close_gaps(pairs_, as.gaps(), bs.gaps());
    }

    void validate(const Group<A>& as, const Group<B>& bs) const {
        validate_pairs(pairs_, as.objects().size(), bs.objects().size(), std::is_same_v<A, B>);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        static const std::string name = std::string{A::group} + "_touching_" + B::group;
        archive(cereal::make_nvp(name.c_str(), pairs_));
    }

private:
    static constexpr bool is_swept = FastObject<A> || FastObject<B>;

    struct Work {
        std::vector<Pair> found;
        std::vector<bool> has_entered;  ///< For each of `found`, if the rule is swept.
    };

    static bool is_in_play(const Group<A>& as, const Group<B>& bs, Pair pair) {
        return !as.ids().is_removed(pair.first) && !bs.ids().is_removed(pair.second);
    }

    template <class Context>
    static void touch(Group<A>& as, Group<B>& bs, Pair pair, Touch kind, Context& context) {
        as.objects()[pair.first].touch(bs.objects()[pair.second], kind, context);
    }

    template <class Context>
    static bool touch_if_in_play(Group<A>& as, Group<B>& bs, Pair pair, Touch kind, Context& context) {
        if (!is_in_play(as, bs, pair)) return false;
        touch(as, bs, pair, kind, context);
        return true;
    }

    std::vector<Pair> pairs_;
    Scratch<Work> scratch_;
};

}  // namespace instep::detail
