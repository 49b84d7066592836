#include <set>

#include <instep/desync/testing.hpp>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// At most four orders in one input, which `merge` does not know.
struct Orders {
    std::vector<std::uint8_t> list;

    [[nodiscard]] Orders guess() const { return {}; }

    bool merge(const Orders& newer) {
        list.insert(list.end(), newer.list.begin(), newer.list.end());
        return true;
    }

    void validate() const {
        if (list.size() > 4) throw std::length_error{"more than four orders"};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(list));
    }
};

struct Strategy {
    static constexpr std::string_view name = "strategy";
    static constexpr int version = 1;
    using Input = Orders;

    std::uint64_t orders = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) orders += player.input.list.size();
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(orders));
    }
};

enum class Weapon : std::uint8_t { sword, count };

struct Branch {
    std::vector<Branch> twigs;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(twigs));
    }
};

/// Both of two jobs can come before the other.
struct Sooner {
    bool operator()(std::pair<int, int> a, std::pair<int, int> b) const {
        return a.first < b.first || a.second < b.second;
    }
};

enum class Unloadable : std::uint8_t { enum_at_count, deep_nesting, bad_comparator };

/// From tick 30 on, its state saves and does not load.
template <Unloadable Why>
struct Trap : Tally {
    std::array<Weapon, 3> weapons{};
    Branch tree;
    std::set<std::pair<int, int>, Sooner> jobs;

    void step(Step<Input, Effect>& step) {
        if (step.tick() != 30) return;
        if (Why == Unloadable::enum_at_count) weapons[2] = Weapon::count;
        if (Why == Unloadable::bad_comparator) {
            // One at a time: given this comparator, the standard library's insert of a range loses nodes.
            for (const auto& job : {std::pair{5, 5}, {6, 6}, {7, 1}, {1, 7}, {3, 9}}) jobs.insert(job);
        }
        Branch* branch = &tree;
        for (int depth = 0; Why == Unloadable::deep_nesting && depth < 70; ++depth)
            branch = &branch->twigs.emplace_back();
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(weapons), CEREAL_NVP(tree), CEREAL_NVP(jobs));
    }
};

template <Unloadable Why>
void check_is_named(const std::string& field) {
    VirtualMatch<Trap<Why>> match{{.clients = 1}};
    match.run_for(1s);
    const std::size_t joiner = match.add_client({});
    match.run_for(1s);
    CHECK(match.client(joiner).refusal() == Reason::bad_state);
    CHECK_THAT(std::string{match.client(joiner).message()}, mentions(field));
    CHECK(is_live(match, 0));
    CHECK(match.match().status().desyncs == 1);
    CHECK(match.server_log().desyncs.at(0).diff.fields.at(0).path.starts_with(field));
    CHECK(match.server_log().reports.size() == 1);

    const Verdict verdict = check_determinism<Trap<Why>>({}, {.wait_for_clock = false});
    INFO(verdict);
    CHECK(verdict.divergence.value().tick == 30);
    CHECK(verdict.divergence->field().starts_with(field));
}

}  // namespace

TEST_CASE("late inputs that would merge into an invalid one wait a tick, and none is lost") {
    VirtualMatch<Strategy> match{{.link = links::wifi, .bots = false}};
    match.run_for(2s);
    match.cut(0, 300ms);
    for (int order = 0; order < 60; ++order) {
        CHECK(match.submit(0, Orders{{1}}));
        match.run_for(17ms);
    }
    match.run_for(2s);
    CHECK(match.match().status().phase == MatchPhase::running);
    CHECK(match.server().game().orders == 60);
    CHECK_THROWS_WITH(match.submit(0, Orders{{1, 2, 3, 4, 5}}), mentions("more than four orders"));
}

TEST_CASE("a state that saves and does not load is named by field, to the joiner, on the server and by check") {
    check_is_named<Unloadable::enum_at_count>("weapons[2]");
    check_is_named<Unloadable::deep_nesting>("tree.twigs[0].twigs[0]");
    check_is_named<Unloadable::bad_comparator>("jobs");
}
