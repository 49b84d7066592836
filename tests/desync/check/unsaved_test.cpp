#include <any>
#include <bitset>
#include <cstring>
#include <functional>
#include <instep/sim/vec2.hpp>
#include <map>
#include <queue>
#include <random>
#include <unordered_map>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/detail/unsaved.hpp>

#include "support/catch.hpp"

namespace instep::test {
namespace {

/// The members that a snapshot loses after `change`, as "path played loaded" with commas between.
template <class T>
std::string lost_after(const std::type_identity_t<std::function<void(T&)>>& change) {
    T played{};
    change(played);
    std::string text;
    for (const auto& [field, memory] : detail::find_unsaved(played, decode<T>(encode(played)))) {
        text += (text.empty() ? "" : ", ") + field.path + ' ' + field.left + ' ' + field.right;
    }
    return text;
}

struct NoDefault {
    explicit NoDefault(int /*unused*/) {}
};

struct Unit {
    std::int32_t x = 0;
    bool is_tired = false;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x));
    }
};

struct Empty {};

struct Army : Empty {
    std::vector<Unit> units;
    std::map<std::int32_t, std::optional<Unit>> reserves;
    std::variant<std::monostate, Unit> leader;

    std::int32_t scores[3]{};
    std::string banner;
    std::vector<bool> seen;
    std::unordered_map<int, int> routes;
    std::queue<int> orders;
    std::optional<Vec2> rally;
    std::mt19937 dice;
    std::bitset<70> flags;
    const char* motto = nullptr;
    double morale = 0;
    Scratch<std::vector<int>> work;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(units), CEREAL_NVP(reserves), CEREAL_NVP(leader));
    }
};

class Vault {
public:
    Vault() = default;
    explicit Vault(std::int32_t gold) : gold_{gold} {}

    void trip() { is_tripped_ = true; }
    void use_scratch() { work_->push_back(1); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("is_open", is_open_), cereal::make_nvp("keys", keys_),
                cereal::make_nvp("gold", gold_));
    }

private:
    bool is_open_ = false;
    std::vector<std::int32_t> keys_;
    Scratch<std::vector<int>> work_;
    std::vector<int> table_{1, 2, 3};
    std::int32_t gold_ = 0;
    bool is_tripped_ = false;
};

/// It has padding, which a copy carries along.
struct Padded {
    Padded() = default;
    explicit Padded(std::int64_t first) : wide{first} {}

    std::uint8_t narrow = 0;
    std::int64_t wide = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(narrow), CEREAL_NVP(wide));
    }
};

struct Veteran : Unit {
    std::int32_t medals = 0;
    std::int32_t wounds = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::base_class<Unit>(this), CEREAL_NVP(medals));
    }
};

/// Its `serialize` works out the unsaved member again.
struct Indexed {
    std::vector<std::int32_t> items;
    std::size_t count = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(items));
        count = items.size();
    }
};

/// Members that no structured binding takes, or that have no address.
template <class Member>
struct Holder {
    std::int32_t saved = 0;
    Member member{0};
    std::int32_t unsaved = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(saved));
    }
};

struct WithUnion {
    union {
        std::int32_t whole;
        std::uint32_t bits;
    };
};

struct WithBits {
    std::int32_t low : 4;
};

}  // namespace

TEST_CASE("an unsaved member of a plain struct is named, whatever its type") {
    CHECK(lost_after<Army>([](Army&) {}).empty());
    CHECK(lost_after<Army>([](Army& army) { army.scores[2] = 7; }) == "scores[2] 7 0");
    CHECK(lost_after<Army>([](Army& army) { army.banner = "red"; }) == "banner \"red\" \"\"");
    CHECK(lost_after<Army>([](Army& army) { army.seen.resize(2); }) == "seen.size() 2 0");
    CHECK(lost_after<Army>([](Army& army) { army.routes[1] = 2; }) == "routes.size() 1 0");
    CHECK(lost_after<Army>([](Army& army) { army.orders.push(1); }) == "orders.size() 1 0");
    CHECK(lost_after<Army>([](Army& army) { army.rally.emplace(); }) == "rally a value empty");
    CHECK(lost_after<Army>([](Army& army) { army.motto = "on"; }) == "motto an address null");
    CHECK_THAT(lost_after<Army>([](Army& army) { army.dice(); }), mentions("dice bytes "));
    CHECK_THAT(lost_after<Army>([](Army& army) { army.flags[69] = true; }), mentions("flags bytes 20"));
    CHECK_THAT(lost_after<Army>([](Army& army) { army.morale = 0.5; }), mentions("morale 0.5"));
}

TEST_CASE("an unsaved member is found inside saved containers") {
    const Unit tired{.x = 5, .is_tired = true};
    CHECK(lost_after<Army>([&](Army& army) { army.units = {{}, tired}; }) == "units[1].is_tired true false");
    CHECK(lost_after<Army>([&](Army& army) { army.leader = tired; }) == "leader<1>.is_tired true false");
    CHECK_THAT(lost_after<Army>([&](Army& army) { army.reserves[9] = tired; }), mentions(".is_tired true false"));
}

TEST_CASE("an unsaved member of a class is placed by the member before it") {
    CHECK_THAT(lost_after<Vault>([](Vault& vault) { vault.trip(); }), mentions("(a member after gold) bytes 01"));
    CHECK_THAT(lost_after<Veteran>([](Veteran& unit) { unit.wounds = 3; }),
               mentions("(a member after medals) bytes 03"));
    CHECK_THAT(lost_after<Veteran>([](Veteran& unit) { unit.is_tired = true; }),
               mentions("(a member after x) bytes 01"));
}

TEST_CASE("Scratch, padding, spare capacity and members that loading restores raise no alarm") {
    CHECK(lost_after<Army>([](Army& army) { army.work->push_back(1); }).empty());
    CHECK(lost_after<Army>([](Army& army) { army.seen.reserve(100); }).empty());
    CHECK(lost_after<Vault>([](Vault& vault) { vault.use_scratch(); }).empty());
    CHECK(lost_after<Vault>([](Vault& vault) { vault = Vault{5}; }).empty());
    CHECK(lost_after<Indexed>([](Indexed& list) { list.items = {1, 2}; }).empty());
    CHECK(
        lost_after<Padded>([](Padded& padded) { std::memset(static_cast<void*>(&padded), 1, sizeof padded); }).empty());
}

TEMPLATE_TEST_CASE("no kind of member keeps the others from being checked", "", NoDefault, WithUnion, WithBits,
                   std::any, std::shared_ptr<int>, std::function<void()>) {
    CHECK(lost_after<Holder<TestType>>([](auto& holder) { holder.saved = 1; }).empty());
    CHECK_FALSE(lost_after<Holder<TestType>>([](auto& holder) { holder.unsaved = 1; }).empty());
}

}  // namespace instep::test
