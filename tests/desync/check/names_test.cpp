#include <instep/common/value_json.hpp>
#include <instep/desync/detail/verify.hpp>

#include "check/rerecord.hpp"
#include "derby.hpp"
#include "state/value_text.hpp"
#include "support/catch.hpp"

namespace instep::test {
namespace {

template <class Self>
struct NoFields {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

struct Build : NoFields<Build> {};
struct Repair : NoFields<Repair> {};
struct Sell : NoFields<Sell> {};

enum class OldOrder : std::uint8_t { none, build, sell, count };
enum class NewOrder : std::uint8_t { none, build, repair, sell, count };
enum class OpenOrder : std::uint8_t { none, build, sell };
enum class OpenNewOrder : std::uint8_t { none, build, repair, sell };
enum class RenamedOrder : std::uint8_t { none, build, scrap, count };

using OldAction = std::variant<std::monostate, Build, Sell>;
using NewAction = std::variant<std::monostate, Build, Repair, Sell>;

template <class Order>
Order sale() {
    if constexpr (std::is_enum_v<Order>)
        return Order::sell;
    else
        return Sell{};
}

template <class Order>
struct Shop {
    static constexpr std::string_view name = "shop";
    static constexpr int version = 1;

    struct Input {
        Order order{};

        [[nodiscard]] Input guess() const { return {}; }
        bool merge(const Input& /*newer*/) { return false; }

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(order));
        }
    };

    std::int32_t sold = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) sold += int{encode(player.input.order) == encode(sale<Order>())};
    }

    Input bot(Seat /*seat*/, const Input& /*previous*/, Rng& rng) const {
        return {rng.chance(1, 9) ? sale<Order>() : Order{}};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sold));
    }
};

/// As a release that stored no names would have written it, unless `has_names`.
template <class Order>
std::filesystem::path record_shop(const ScratchFolder& folder, bool has_names) {
    const GameRules<Shop<Order>> rules;
    MatchInputs inputs = play_bots(rules, {.ticks = 300});
    for (Schema* schema : {&inputs.header.game.state, &inputs.header.game.input}) {
        for (SchemaType& type : schema->types) type.labels.resize(has_names ? type.labels.size() : 0);
    }
    record(rules, inputs, NewFile{folder.path() / "a.replay"});
    return folder.path() / "a.replay";
}

template <class Order>
std::int32_t sold_in(const std::filesystem::path& path) {
    const GameRules<Shop<Order>> rules;
    ReplayReader replay{path};
    replay.seek(replay.last_tick());
    return static_cast<const Simulation<Shop<Order>>&>(*rules.load(replay.keyframe())).game().sold;
}

template <class Old, class New>
void expect_sales_to_survive(const std::string& added) {
    const ScratchFolder folder;
    const auto path = record_shop<Old>(folder, false);
    const std::int32_t sold = sold_in<Old>(path);
    REQUIRE(sold > 5);

    const auto written = std::filesystem::last_write_time(path);
    CHECK_THROWS_WITH(rerecord(GameRules<Shop<New>>{}, path), mentions("is left as it was") && mentions("order was ") &&
                                                                  mentions("Run `rerecord` on the game as it was"));
    CHECK(std::filesystem::last_write_time(path) == written);

    CHECK_THAT(to_string(rerecord(GameRules<Shop<Old>>{}, path), "a"),
               mentions("names in enums and variants were added"));
    CHECK_THAT(to_string(rerecord(GameRules<Shop<New>>{}, path), "a"),
               mentions("every old field keeps its values") && mentions(added));
    CHECK(sold_in<New>(path) == sold);
}

template <class To, class From>
std::pair<std::string, Doubts> migrated(const From& value) {
    Doubts doubts;
    const Schema schema = describe<To>();
    const Bytes bytes = migrate(describe<From>(), encode(value), schema, encode(To{}), &doubts);
    return {summarize(Layout{schema}.read(bytes)), doubts};
}

enum class Depth : std::int16_t { cellar = -3, roof = 300 };
enum Plain : char { first_plain, second_plain };

template <class T>
struct Boxed : NoFields<T> {};

}  // namespace

TEST_CASE("the compiler gives the names of enumerators and types") {
    using Names = std::vector<std::string>;
    CHECK(detail::value_names<Depth::cellar, Depth{44}, Depth{-7}, second_plain>() ==
          Names{"cellar", "", "", "second_plain"});
    CHECK(detail::type_names<Sell, std::pair<Boxed<Build>, Fixed>>() == Names{"Sell", "pair<Boxed<Build>,Fixed>"});
    CHECK(describe<Depth>().root().labels == std::vector<SchemaLabel>{{-3, "cellar"}, {300, "roof"}});

    // As Visual Studio spells them.
    CHECK(detail::read_value_names(
              "const char *__cdecl f<struct NamesBegin{},Order::sell,(enum Order)0x5,struct NamesEnd{}>(void)", 2) ==
          Names{"sell", ""});
    CHECK(detail::read_type_names("f<struct NamesBegin,struct game::Id<class game::Ship>,struct NamesEnd>(void)", 1) ==
          Names{"Id<Ship>"});
    CHECK(detail::read_value_names("no names here", 2) == Names(2));
}

TEST_CASE("names change neither a fingerprint nor the numbers in JSON, unless they are asked for") {
    CHECK(encode(describe<OldOrder>()) == encode(describe<RenamedOrder>()));
    const std::pair value{OldOrder::sell, OldAction{Build{}}};
    const Schema schema = describe<std::remove_const_t<decltype(value)>>();
    CHECK(to_json(schema, encode(value)) == R"({"0": 2, "1": {"index": 1, "value": {}}})");
    CHECK(to_json(schema, encode(value), JsonStyle::one_line, JsonEnums::names) ==
          R"({"0": "sell", "1": {"index": 1, "type": "Build", "value": {}}})");
}

TEST_CASE("a value moves with its name, and one whose name is gone is in doubt") {
    CHECK(migrated<NewOrder>(OldOrder::sell) == std::pair{std::string{"sell"}, Doubts{}});
    CHECK(migrated<NewAction>(OldAction{Sell{}}) == std::pair{std::string{"<Sell> {}"}, Doubts{}});
    CHECK(migrated<std::variant<bool, std::string, Fixed>>(std::variant<bool, Fixed>{2_fx}) ==
          std::pair{std::string{"<2> 2"}, Doubts{}});
    CHECK(migrated<RenamedOrder>(OldOrder::sell).second == Doubts{"a value was sell, which no longer exists"});
    CHECK(migrated<OldAction>(NewAction{Repair{}}).second == Doubts{"a value was Repair, which no longer exists"});
}

TEST_CASE("sales stay sales when an enumerator is inserted, and a file without names is left alone") {
    expect_sales_to_survive<OldOrder, NewOrder>("order::repair was added");
}

TEST_CASE("sales stay sales when an enumerator is inserted in an enum that has no count") {
    expect_sales_to_survive<OpenOrder, OpenNewOrder>("order::repair was added");
}

TEST_CASE("sales stay sales when a variant's alternative is inserted") {
    expect_sales_to_survive<OldAction, NewAction>("order::Repair was added");
}

TEST_CASE("check says that the input's type has changed, and what is in doubt") {
    const ScratchFolder folder;
    const Verdict verdict =
        check(game_under_test<Shop<NewOrder>>(), record_shop<OldOrder>(folder, false), {.wait_for_clock = false});
    CHECK_THAT(to_string(verdict), mentions("the input's type has changed: order was an enum of 3") &&
                                       mentions("order was 2, for which the file has no name"));
}

}  // namespace instep::test
