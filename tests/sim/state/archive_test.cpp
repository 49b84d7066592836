#include <cstring>
#include <deque>
#include <map>
#include <set>

#include <instep/sim/game_rules.hpp>

#include "protocol/text.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"

using namespace instep;
using namespace instep::literals;
using instep::test::hex;

namespace {

enum class Colour : std::uint8_t { red, green, count };

struct Plain {
    std::int32_t id = 0;
    Vec2 position;

    bool operator==(const Plain&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(id), CEREAL_NVP(position));
    }
};

/// The same memory as `Plain`, listed in another order.
struct Reordered : Plain {
    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(id));
    }
};

struct Padded {
    std::uint8_t small;
    std::uint64_t large;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(small), CEREAL_NVP(large));
    }
};

struct Tree {
    std::vector<Tree> children;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(children));
    }
};

struct Everything : Plain {
    bool flag = false;
    char letter = 0;
    Colour colour = Colour::red;
    std::string text;
    std::array<std::int16_t, 2> pair{};
    std::vector<Plain> list;
    std::vector<bool> bits;
    std::deque<std::string> queue;
    std::set<std::int64_t> set;
    std::map<std::string, std::optional<Plain>> map;
    std::variant<std::monostate, Fixed, Plain> choice;
    std::tuple<std::uint8_t, std::string> tuple;

    bool operator==(const Everything&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::base_class<Plain>(this), CEREAL_NVP(flag), CEREAL_NVP(letter), CEREAL_NVP(colour),
                CEREAL_NVP(text), CEREAL_NVP(pair), CEREAL_NVP(list), CEREAL_NVP(bits), CEREAL_NVP(queue),
                CEREAL_NVP(set), CEREAL_NVP(map), CEREAL_NVP(choice), CEREAL_NVP(tuple));
    }
};

struct Outsider {
    std::int16_t value = 0;
};

template <class Archive>
void serialize(Archive& archive, Outsider& outsider) {
    archive(cereal::make_nvp("value", outsider.value));
}

Everything sample() {
    const Plain plain{7, {1.5_fx, -2_fx}};
    return {plain,
            true,
            '\xED',
            Colour::green,
            "\xED\x95\x9C",
            {-1, 2},
            {plain, {8}},
            {true, false, true},
            {"a", ""},
            {-5, 5},
            {{"here", plain}, {"gone", std::nullopt}},
            3_fx,
            {9, "nine"}};
}

template <class T>
void check_rejected(const std::string& digits, const std::string& cause) {
    CHECK_THROWS_WITH(decode<T>(hex(digits)), mentions(cause));
}

}  // namespace

TEST_CASE("values are little-endian, with 32-bit counts") {
    CHECK(encode(Plain{0x01020304, {1_fx, -1_fx}}) == hex("04030201 00000100 0000ffff"));
    CHECK(encode(std::string{"\xED"}) == hex("01000000 ed"));
    CHECK(encode(std::optional<std::int16_t>{-2}) == hex("01 feff"));
    CHECK(encode(std::variant<bool, Colour>{Colour::green}) == hex("01 01"));
    CHECK(encode(std::map<std::uint8_t, bool>{{5, true}}) == hex("01000000 05 01"));
    CHECK(encode(Outsider{258}) == hex("0201"));
}

TEST_CASE("the hash is XXH3-64") {
    CHECK(hash_bytes({}) == 0x2D06800538D394C2);
    CHECK(hash_bytes(bytes_of("abc")) == 0x78AF5F94892F3950);
}

TEST_CASE("every kind of field survives saving and loading, also over a used value") {
    const Everything whole = sample();
    const Bytes bytes = encode(whole);
    CHECK(whole == sample());
    CHECK(decode<Everything>(bytes) == whole);
    CHECK(encode(decode<Everything>(bytes)) == bytes);

    Everything used = sample();
    decode(encode(Everything{}), used);
    CHECK(used == Everything{});
}

TEST_CASE("padding reaches neither the bytes nor the hash") {
    for (const int fill : {0x00, 0xFF}) {
        std::array<Padded, 1> padded{};
        std::memset(padded.data(), fill, sizeof padded);
        padded[0].small = 1;
        padded[0].large = 2;
        CHECK(encode(padded) == hex("01 0200000000000000"));
    }
}

TEST_CASE("only structs whose fields tile their memory are copied in blocks, to the same bytes") {
    CHECK(detail::tiling_of<Plain>().loads_as_memory);
    CHECK_FALSE(detail::tiling_of<Reordered>().saves_as_memory);
    CHECK_FALSE(detail::tiling_of<Padded>().saves_as_memory);
    CHECK(detail::tiling_of<Colour>().saves_as_memory);
    CHECK_FALSE(detail::tiling_of<Colour>().loads_as_memory);

    Bytes by_field;
    detail::encode_for(detail::Purpose::snapshot_by_field, sample(), by_field);
    CHECK(by_field == encode(sample()));
}

TEST_CASE("a count is checked against the bytes left before anything is allocated") {
    for (const std::string count : {"00000008", "ffffffff"}) {
        const std::string claim = count + std::string(24, '0');
        check_rejected<std::string>(claim, "count");
        check_rejected<std::vector<Plain>>(claim, "count");
        check_rejected<std::map<Colour, bool>>(claim, "count");
        check_rejected<std::vector<std::vector<Plain>>>("01000000" + claim, "count");
    }
    using Huge = std::optional<std::array<std::uint8_t, 1 << 18>>;
    CHECK_THROWS_WITH(decode<std::vector<Huge>>(encode(std::string(5000, '\0'))), mentions("1 GiB"));
}

TEST_CASE("values that no program could have saved are rejected") {
    check_rejected<bool>("02", "bool");
    check_rejected<std::vector<Colour>>("01000000 02", "enum");
    check_rejected<std::variant<bool, Colour>>("0200", "variant");
    check_rejected<std::set<std::uint8_t>>("02000000 0505", "repeated");
    check_rejected<std::set<std::uint8_t>>("02000000 0504", "out of order");
    check_rejected<Keys<Key::a>>("0200", "does not bind");
    check_rejected<bool>("0100", "left over");

    std::string deep;
    for (int level = 0; level < 100'000; ++level) deep += "01000000";
    check_rejected<Tree>(deep + "00000000", "nested");
}

TEST_CASE("a value cut short at any byte is rejected") {
    const Bytes bytes = encode(sample());
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK_THROWS_AS(decode<Everything>(ByteView{bytes}.first(size)), DecodeError);
    }
}

TEST_CASE("a schema tells apart the names, order and widths of fields, even inside empty containers") {
    CHECK(describe<std::vector<Plain>>() != describe<std::vector<Reordered>>());
    CHECK(describe<std::optional<std::int32_t>>() != describe<std::optional<std::int64_t>>());
    CHECK(describe<std::variant<bool, Fixed>>() != describe<std::variant<bool, std::int32_t>>());
    CHECK(describe<Keys<Key::a>>() != describe<Keys<Key::b>>());
    CHECK(describe<long long>() == describe<std::int64_t>());
    CHECK(describe<char>() == describe<std::uint8_t>());
    CHECK(describe<Everything>().root().members.at(2).name == "flag");
}

TEST_CASE("the schema of a struct that contains itself is finite") {
    const Schema schema = describe<Tree>();
    REQUIRE(schema.types.size() == 2);
    CHECK(schema.types[1].members.at(0).type == 0);
    CHECK(decode<Schema>(encode(schema)) == schema);
    CHECK_THROWS_AS(decode<Schema>(encode(Schema{{schema.types[0]}})), DecodeError);
}

namespace {

struct Unit {
    std::uint8_t x = 1;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x));
    }
};

struct Tank : Unit {
    std::uint8_t gear = 2;
};

template <class Archive>
void serialize(Archive& archive, Tank& tank) {
    archive(cereal::base_class<Unit>(&tank), cereal::make_nvp("gear", tank.gear));
}

struct Ace : Tank {
    std::uint8_t stars = 3;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::base_class<Tank>(this), CEREAL_NVP(stars));
    }
};

}  // namespace

TEST_CASE("a type's own serialize outranks the one that it inherits, whether free or a member") {
    CHECK(encode(Tank{}) == Bytes{std::byte{1}, std::byte{2}});
    CHECK(encode(Ace{}) == Bytes{std::byte{1}, std::byte{2}, std::byte{3}});
}
