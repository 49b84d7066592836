#include <complex>
#include <forward_list>
#include <queue>
#include <sstream>
#include <stack>
#include <valarray>

#include <cereal/archives/binary.hpp>
#include <cereal/types/atomic.hpp>
#include <cereal/types/complex.hpp>
#include <cereal/types/forward_list.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/polymorphic.hpp>
#include <cereal/types/valarray.hpp>
#include <cereal/types/vector.hpp>

#include <instep/common/value_json.hpp>
#include <instep/sim/game_rules.hpp>

#include "support/catch.hpp"
#include "support/hex.hpp"

// NOLINTBEGIN(*-avoid-c-arrays): they are among the forms

using namespace instep;
using instep::test::hex;
using namespace std::chrono_literals;

namespace forms {

template <int>
struct Number {
    std::int16_t x = 0;
};

struct MemberPair : Number<0> {
    void save(auto& archive, std::uint32_t version) const { archive << CEREAL_NVP(x) << CEREAL_NVP(version); }
    void load(auto& archive, std::uint32_t version) { archive >> x >> version; }
};

struct MemberMinimal : Number<0> {
    std::string save_minimal(const auto& /*archive*/) const { return std::to_string(x); }
    void load_minimal(const auto& /*archive*/, const std::string& text) {
        x = static_cast<std::int16_t>(std::stoi(text));
    }
};

void save(auto& archive, const Number<1>& number) {
    archive(number.x);
}
void load(auto& archive, Number<1>& number) {
    archive(number.x);
}

std::int32_t save_minimal(const auto& /*archive*/, const Number<2>& number, std::uint32_t /*version*/) {
    return number.x;
}
void load_minimal(const auto& /*archive*/, Number<2>& number, const std::int32_t& x, std::uint32_t /*version*/) {
    number.x = static_cast<std::int16_t>(x);
}

struct Chosen : Number<0> {
    void serialize(auto& archive) { archive(x, x); }
    std::int16_t save_minimal(const auto& /*archive*/) const { return x; }
    void load_minimal(const auto& /*archive*/, const std::int16_t& saved) { x = saved; }
};

struct Base {
    std::int16_t x = 0;
    void serialize(auto& archive) { archive(CEREAL_NVP(x)); }
};

struct OwnPair : Base {
    void save(auto& archive) const { archive(cereal::base_class<Base>(this), true); }
    void load(auto& archive) {
        bool flag = false;
        archive(cereal::base_class<Base>(this), flag);
    }
};

template <int>
struct Side : virtual Base {
    void serialize(auto& archive) { archive(cereal::virtual_base_class<Base>(this)); }
};

struct Diamond : Side<0>, Side<1> {
    void serialize(auto& archive) {
        archive(cereal::base_class<Side<0>>(this), cereal::make_nvp("right", cereal::base_class<Side<1>>(this)));
    }
};

struct Clamped : Number<0> {
    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::defer(x));
        archive.serializeDeferments();
        if constexpr (Archive::is_loading::value) x = std::min<std::int16_t>(x, 9);
    }
};

struct Needy {
    explicit Needy(std::int16_t value) : x{value} {}
    std::int16_t x;
    void serialize(auto& archive) { archive(CEREAL_NVP(x)); }
};

struct Memory {
    enum Plain { low, high = 300 };  // NOLINT(performance-enum-size)
    Needy needy{3};
    Plain plain = high;
    std::uint16_t words[2]{1, 2};
    char grid[2][1]{{3}, {4}};

    void serialize(auto& archive) {
        archive(CEREAL_NVP(needy), plain)(cereal::make_nvp("words", cereal::binary_data(words, sizeof words)), grid);
    }
};

struct Bag {
    std::vector<Base> things;
    bool is_armed = false;
    std::int32_t ammo = 0;

    void save(auto& archive) const {
        archive(CEREAL_NVP(is_armed));
        if (is_armed) archive(CEREAL_NVP(ammo));
        archive(cereal::make_size_tag(things.size()));
        for (const Base& thing : things) archive(thing);
    }

    void load(auto& archive) {
        archive(is_armed);
        if (is_armed) archive(ammo);
        std::size_t count = 0;
        archive(cereal::make_size_tag(count));
        things.resize(count);
        for (Base& thing : things) archive(thing);
    }
};

template <class Loaded, int Count>
struct Mismatched {
    std::int32_t x = 0;
    void save(auto& archive) const { archive(x); }
    void load(auto& archive) {
        Loaded value = 0;
        for (int index = 0; index < Count; ++index) archive(cereal::make_nvp("x", value));
    }
};

struct Animal {
    virtual ~Animal() = 0;
};
Animal::~Animal() = default;

/// Made from outside, or through `cereal::access`.
struct Cat : Animal {
    explicit Cat(std::int16_t count) : lives{count} {}
    std::int16_t lives;
    void serialize(auto& archive) { archive(CEREAL_NVP(lives)); }
};

class Dog : public Animal {
public:
    explicit Dog(std::int16_t count) : bones_{count} {}

private:
    friend class cereal::access;
    Dog() = default;
    void serialize(auto& archive) { archive(bones_); }
    std::int16_t bones_ = 0;
};

}  // namespace forms

template <>
struct cereal::LoadAndConstruct<forms::Cat> {
    static void load_and_construct(auto& archive, cereal::construct<forms::Cat>& construct) {
        std::int16_t lives = 0;
        archive(lives);
        construct(lives);
    }
};

CEREAL_REGISTER_TYPE_WITH_NAME(forms::Cat, "Cat")
CEREAL_REGISTER_TYPE_WITH_NAME(forms::Dog, "Dog")
CEREAL_REGISTER_POLYMORPHIC_RELATION(forms::Animal, forms::Cat)

namespace cereal {
void serialize(auto& archive, forms::Number<3>& number, std::uint32_t version) {
    archive(number.x, version);
}
}  // namespace cereal

CEREAL_CLASS_VERSION(forms::MemberPair, 4)
CEREAL_CLASS_VERSION(forms::Number<3>, 2)
CEREAL_SPECIALIZE_FOR_ALL_ARCHIVES(forms::Chosen, cereal::specialization::member_load_save_minimal)

namespace {

using namespace forms;

/// Shows that it loads, and gives it as JSON.
template <class T>
std::string json_of(const T& value) {
    const Bytes bytes = encode(value);
    CHECK(encode(decode<T>(bytes)) == bytes);
    return to_json(describe<T, true>(), bytes, JsonStyle::one_line, JsonEnums::names);
}

template <class T>
std::string json_of_seven() {
    T value;
    value.x = 7;
    CHECK(decode<T>(encode(value)).x == 7);
    return json_of(value);
}

}  // namespace

TEST_CASE("each of cereal's kinds of function saves, loads and is described") {
    CHECK(json_of_seven<MemberPair>() == R"({"x": 7, "version": 4})");
    CHECK(json_of_seven<MemberMinimal>() == R"("7")");
    CHECK(json_of_seven<Number<1>>() == R"({"[0]": 7})");
    CHECK(json_of_seven<Number<2>>() == "7");
    CHECK(json_of_seven<Number<3>>() == R"({"value0": 7, "value1": 2})");
    CHECK(json_of_seven<Chosen>() == "7");
    CHECK(json_of_seven<OwnPair>() == R"({"x": 7, "[1]": true})");
    CHECK(json_of_seven<Diamond>() == R"({"x": 7})");
}

TEST_CASE("C arrays, plain enums, binary data and members with no default constructor have portable bytes") {
    CHECK(encode(Memory{}) == hex("0300 2c010000 02000000 0100 0200 03 04"));
    CHECK(json_of(Memory{}) == R"({"needy": {"x": 3}, "value1": "high", "words": [1, 2], "value3": [[3], [4]]})");
    CHECK_THROWS_WITH(decode<Memory>(hex("0300 2c010000 01000000 0100 03 04")), mentions("words: binary_data"));
}

TEST_CASE("the standard library's other types are saved as what they hold") {
    CHECK(encode(2min) == hex("0200000000000000"));
    CHECK(json_of(std::chrono::sys_seconds{5s}) == "5");
    CHECK(json_of(std::bitset<10>{0x201}) == "[1, 2]");
    CHECK(json_of(std::bitset<65>{}.set(64)) == "[0, 0, 0, 0, 0, 0, 0, 0, 1]");
    CHECK_THROWS_WITH(decode<std::bitset<10>>(hex("0004")), mentions("beyond"));
    CHECK(json_of(std::queue<int>{{1, 2}}) == "[1, 2]");
    CHECK(json_of(std::stack<int>{{1, 2}}) == "[1, 2]");
    CHECK(json_of(std::map<int, int>{{1, 2}}) == R"([{"key": 1, "value": 2}])");
    CHECK(json_of(std::forward_list<int>{8}) == R"({"size": 1, "[1]": 8})");
    CHECK(json_of(std::valarray<int>{8, 9}) == R"({"size": 2, "[1]": 8, "[2]": 9})");
    CHECK(json_of(std::complex<double>{1, 2}) == R"({"real": 1, "imag": 2})");
    std::atomic<int> atomic = 0;
    decode(encode(std::atomic<int>{5}), atomic);
    CHECK(atomic == 5);
}

TEST_CASE("a priority queue's bytes do not depend on how its heap is arranged") {
    std::priority_queue<int, std::vector<int>, std::greater<>> queue;
    for (const int number : {3, 1, 2, 1, 5}) queue.push(number);
    CHECK(json_of(queue) == "[1, 1, 2, 3, 5]");
    CHECK_THROWS_WITH(decode<std::priority_queue<int>>(encode(std::vector{1, 2})), mentions("out of order"));
}

TEST_CASE("what serialize does when it loads is not skipped by copying an array in one block") {
    CHECK(decode<std::vector<Clamped>>(hex("01000000 6400")).at(0).x == 9);
}

TEST_CASE("a save that branches and loops still has its fields named") {
    const Bag left{{{1}, {2}}, true, 5};
    CHECK(json_of(left) == R"({"is_armed": true, "ammo": 5, "size": 2, "[3]<Base>": {"x": 1}, "[4]<Base>": {"x": 2}})");
    const auto first_field = [&](const Bag& right) {
        return diff_states(describe<Bag>(), encode(left), encode(right)).fields.at(0);
    };
    CHECK(first_field({{{1}, {2}}, true, 6}) == FieldDifference{"ammo", "5", "6"});
    CHECK(first_field({{{1}, {3}}, true, 5}) == FieldDifference{"[4]<Base>.x", "2", "3"});
    CHECK(first_field({}) == FieldDifference{"is_armed", "true", "false"});
}

TEST_CASE("a load that does not mirror its save is a named failure") {
    const Bytes bytes = encode(Mismatched<std::int32_t, 1>{});
    CHECK_NOTHROW(decode<Mismatched<std::int32_t, 1>>(bytes));
    CHECK_THROWS_WITH((decode<Mismatched<std::uint32_t, 1>>(bytes)), mentions("x: load reads another type"));
    CHECK_THROWS_WITH((decode<Mismatched<std::int32_t, 2>>(bytes)), mentions("more members"));
    CHECK_THROWS_WITH((decode<Mismatched<std::int32_t, 0>>(bytes)), mentions("fewer members"));
}

TEST_CASE("a class is made however cereal would make it, and cereal's own archives still know it") {
    const std::vector<std::shared_ptr<Animal>> pets{std::make_shared<Cat>(9), std::make_shared<Dog>(2)};
    CHECK(json_of(pets) == R"([{"type": "Cat", "value": {"lives": 9}}, {"type": "Dog", "value": {"value0": 2}}])");
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(pets.front());
    CHECK_THAT(stream.str(), mentions("Cat"));
}

// NOLINTEND(*-avoid-c-arrays)
