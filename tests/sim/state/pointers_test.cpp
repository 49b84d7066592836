#include <unordered_map>

#include <instep/common/value_json.hpp>
#include <instep/sim/game_rules.hpp>

#include "state/migrate.hpp"
#include "support/catch.hpp"
#include "support/dogfight.hpp"

using namespace instep;
using namespace instep::test;

namespace pointers {

using Objects = std::vector<std::shared_ptr<Object>>;

Objects scene(std::size_t target) {
    const auto missile = std::make_shared<Missile>();
    Objects objects{std::make_shared<Plane>(), missile, std::make_shared<Plane>()};
    missile->target = objects.at(target);
    return objects;
}

template <template <class...> class Pointer>
struct Node {
    Node() { ++alive; }
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node() { --alive; }

    static inline int alive = 0;
    std::int32_t value = 0;
    std::int32_t next_value = 0;
    Pointer<Node> next;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(value), CEREAL_NVP(next));
        if (Archive::is_loading::value && next) next_value = next->value;
    }
};
using SharedNode = Node<std::shared_ptr>;

template <template <class...> class Pointer>
Pointer<Node<Pointer>> chain(int length) {
    Pointer<Node<Pointer>> first;
    for (int value = length; value > 0; --value) {
        auto node = std::make_unique<Node<Pointer>>();
        node->value = value;
        node->next = std::move(first);
        first = std::move(node);
    }
    return first;
}

struct Ring {
    static constexpr std::string_view name = "ring";
    static constexpr int version = 1;
    using Input = Keys<Key::space>;

    std::shared_ptr<SharedNode> first = chain<std::shared_ptr>(2);

    Ring() { first->next->next = first; }
    void step(Step<Input>& /*step*/) const { ++first->value; }
    void serialize(auto& archive) { archive(CEREAL_NVP(first)); }
};

struct Stray : Missile {};

template <int>
struct Shape {
    virtual ~Shape() = default;
    virtual void draw() = 0;
};

template <int Family, class Member>
struct Holder : Shape<Family> {
    Member member{};
    void draw() override {}
    void serialize(auto& archive) { archive(CEREAL_NVP(member)); }
};

struct Label {
    virtual ~Label() = default;
    std::string text = "first base";
};
struct Second : Label, Holder<0, std::int32_t> {};
struct Hashed : Holder<1, std::unordered_map<int, int>> {};
using Floating = Holder<2, float>;

template <int Version>
struct Versions {
    struct Thing {
        std::int32_t x = 0;
        std::int32_t added = 5;
        void serialize(auto& archive) {
            archive(CEREAL_NVP(x));
            if (Version > 1) archive(CEREAL_NVP(added));
        }
    };
};

}  // namespace pointers

CEREAL_REGISTER_TYPE(pointers::Second)
CEREAL_REGISTER_TYPE(pointers::Hashed)
CEREAL_REGISTER_TYPE(pointers::Floating)

using namespace pointers;

TEST_CASE("a loaded scene has the same classes, sharing and weak pointers") {
    Objects objects = scene(2);
    objects.push_back(objects[0]);
    objects.emplace_back();
    const auto loaded = decode<Objects>(encode(objects));
    CHECK(dynamic_cast<Missile&>(*loaded.at(1)).target.lock() == loaded.at(2));
    CHECK(dynamic_cast<Plane&>(*loaded[0]).shared_from_this() == loaded.at(3));
    CHECK(loaded.at(4) == nullptr);
    CHECK(encode(loaded) == encode(objects));
}

TEST_CASE("a pointer to a second base is adjusted") {
    const auto second = std::make_shared<Second>();
    second->member = 4;
    const std::shared_ptr<Shape<0>> shape = second;
    CHECK(dynamic_cast<Second&>(*decode<std::shared_ptr<Shape<0>>>(encode(shape))).member == 4);
}

TEST_CASE("a difference in an object is named where the object is owned") {
    const auto differences = [](const Objects& right) {
        return diff_states(describe<Objects>(), encode(scene(2)), encode(right)).fields;
    };
    CHECK(differences(scene(0)) == std::vector<FieldDifference>{{"[1]<Missile>.target", "[2]", "[0]"}});
    Objects hit = scene(2);
    dynamic_cast<Plane&>(*hit[2]).hits = 1;
    CHECK(differences(hit) == std::vector<FieldDifference>{{"[2]<Plane>.hits", "0", "1"}});
    dynamic_cast<Plane&>(*hit[0]).gun = std::make_unique<Cannon>(3);
    CHECK(differences(hit).at(0).path == "[0]<Plane>.gun");
    CHECK_THAT(to_json(describe<Objects>(), encode(hit)), mentions(R"("target": {"at": "[2]"})"));
    CHECK_THAT(to_json(describe<Objects>(), encode(hit)), mentions(R"({"type": "Cannon", "value": {"bore": 3)"));
}

TEST_CASE("a chain of shared pointers of any length is saved, loaded, compared and freed without recursion") {
    constexpr int length = 100'000;
    auto first = chain<std::shared_ptr>(length);
    const Bytes bytes = encode(first);
    auto loaded = decode<std::shared_ptr<SharedNode>>(bytes);
    CHECK(loaded->next_value == 2);
    SharedNode* last = loaded.get();
    while (last->next) last = last->next.get();
    CHECK(std::exchange(last->value, 0) == length);
    const Schema schema = describe<std::shared_ptr<SharedNode>>();
    CHECK(diff_states(schema, bytes, encode(loaded)).total == 1);
    CHECK_THAT(to_json(schema, bytes), mentions("100000"));
    for (auto* head : {&first, &loaded}) {
        const detail::CycleBreaker breaker{*head};
        head->reset();
    }
    CHECK(SharedNode::alive == 0);
}

TEST_CASE("unique pointers nest only so deep") {
    using Link = std::unique_ptr<Node<std::unique_ptr>>;
    CHECK(decode<Link>(encode(chain<std::unique_ptr>(256)))->next_value == 2);
    CHECK_THROWS_WITH(decode<Link>(encode(chain<std::unique_ptr>(257))), mentions("256 deep"));
}

TEST_CASE("a copy of a state shares nothing, and neither it nor its cycle leaks") {
    std::shared_ptr<SharedNode> kept;
    {
        const GameRules<Ring> rules;
        Simulation<Ring> original = rules.simulate(1);
        Simulation<Ring> copy = original;
        for (int tick = 0; tick < 3; ++tick) {
            original.step({});
            copy = original;
        }
        original.step({});
        CHECK(copy.game().first->value == 4);
        CHECK(copy.game().first->next->next == copy.game().first);
        CHECK(SharedNode::alive == 4);
        kept = copy.game().first;
    }
    REQUIRE(SharedNode::alive == 2);  // What the user still holds is left alone.
    CHECK(kept->next->value == 2);
    kept->next.reset();
}

TEST_CASE("damaged pointers are refused, whichever byte is wrong") {
    Objects objects = scene(2);
    dynamic_cast<Plane&>(*objects[0]).gun = std::make_unique<Cannon>(3);
    const Bytes good = encode(objects);
    const Schema schema = describe<Objects>();
    int refused = 0;
    for (std::size_t place = 0; place < good.size(); ++place) {
        CHECK_THROWS_AS(decode<Objects>(ByteView{good}.first(place)), DecodeError);
        Bytes bad = good;
        bad[place] ^= std::byte{0x40};
        try {
            static_cast<void>(diff_states(schema, good, bad));
            static_cast<void>(decode<Objects>(bad));
        } catch (const DecodeError&) {
            ++refused;
        }
    }
    CHECK(refused > 60);
}

TEST_CASE("mistakes with pointers are named") {
    CHECK_THROWS_WITH(encode(Objects{std::make_shared<Stray>()}), mentions("Stray, which is not registered"));
    CHECK_THROWS_WITH(describe<std::unique_ptr<Shape<1>>>(), mentions("Hashed.member cannot be saved: unordered"));
    CHECK_THROWS_WITH(describe<std::unique_ptr<Shape<2>>>(), mentions(".member cannot be saved: floats"));
    CHECK_NOTHROW(describe<std::unique_ptr<Shape<2>>, true>());
    CHECK_THROWS_WITH(describe<std::unique_ptr<Shape<3>>>(), mentions("no class that derives from Shape<3>"));
    const Objects owners = scene(0);
    CHECK_THROWS_WITH(decode<Objects>(encode(Objects{owners[1]})), mentions("no saved shared_ptr owns"));
}

TEST_CASE("objects migrate to a class that has gained a member, and stay shared") {
    using Old = std::vector<std::shared_ptr<Versions<1>::Thing>>;
    using New = std::vector<std::shared_ptr<Versions<2>::Thing>>;
    const Old old(2, std::make_shared<Versions<1>::Thing>(Versions<1>::Thing{7}));
    const auto moved = decode<New>(migrate(describe<Old>(), encode(old), describe<New>(), encode(New{})));
    CHECK(moved.at(0)->x == 7);
    CHECK(moved[0] == moved.at(1));
    CHECK(schema_changes(describe<Old>(), describe<New>()) == std::vector<std::string>{"<Thing>.added was added"});
}

TEST_CASE("a game of pointers and every other form has the hashes that the matrix checks") {
    CHECK(dogfight_digest(GameRules<Dogfight>{}) == golden_dogfight_digest);
}
