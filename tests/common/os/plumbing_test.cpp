#include <cstdio>

#include <instep/common/log.hpp>
#include <instep/common/transport.hpp>
#include <instep/sim/error.hpp>

#include "os/clock.hpp"
#include "os/line_writer.hpp"
#include "os/new_file.hpp"
#include "os/system.hpp"
#include "protocol/compress.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

using namespace instep;
using namespace std::chrono_literals;

namespace {

/// What `write` puts in a stream.
template <class Write>
std::string captured(const Write& write) {
    const auto path = std::filesystem::temp_directory_path() /
                      ("instep-log-" + std::to_string(local_now().time_since_epoch().count()));
    std::FILE* const file = std::fopen(path.string().c_str(), "w+");
    REQUIRE(file != nullptr);
    write(file);
    std::fseek(file, 0, SEEK_SET);
    std::string text(4096, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    std::filesystem::remove(path);
    return text;
}

}  // namespace

TEST_CASE("a 10 MHz counter converts exactly after 30 days of uptime") {
    CHECK(counter_duration(25'920'000'000'001, 10'000'000).count() == 2'592'000'000'000'100);
    CHECK(counter_duration(3'125'000, 3'125'000) == 1s);
}

TEST_CASE("a wait never ends before its deadline") {
    for (const Duration wait : {-1ms, 0ms, 1ms, 3ms}) {
        const LocalTime deadline = local_now() + wait;
        sleep_until(deadline);
        CHECK(local_now() >= deadline);
    }
}

TEST_CASE("compressed bytes come back, whatever their size and ratio") {
    const std::size_t size = GENERATE(0U, 1U, 16'383U, 16'384U, 16'385U, 3'000'000U);
    Bytes bytes(size);
    if (GENERATE(false, true)) random_bytes(bytes);
    const bool same = zlib_decompress(zlib_compress(bytes), size) == bytes;
    CHECK(same);
}

TEST_CASE("a compressed stream must be whole, and exactly the size it claims") {
    Bytes stream = zlib_compress(Bytes(100'000));
    CHECK(stream.size() < 1000);
    CHECK_THROWS_AS(zlib_decompress(stream, 99'999), DecodeError);
    CHECK_THROWS_AS(zlib_decompress(stream, 100'001), DecodeError);
    CHECK_THROWS_AS(zlib_decompress(stream, std::size_t{1} << 31U), DecodeError);
    for (std::size_t cut = 0; cut < stream.size(); ++cut) {
        CHECK_THROWS_AS(zlib_decompress(ByteView{stream}.first(cut), 100'000), DecodeError);
    }
    stream.push_back({});
    CHECK_THROWS_AS(zlib_decompress(stream, 100'000), DecodeError);
}

TEST_CASE("a name is at most 64 bytes of well-formed UTF-8") {
    CHECK(is_valid_name("경기 🎮"));
    CHECK(is_valid_name(std::string(64, 'a')));
    CHECK_FALSE(is_valid_name(std::string(65, 'a')));
    CHECK_FALSE(is_valid_name("\xC0\xAF"));
    CHECK_FALSE(is_valid_name("\xED\xA0\x80"));
    CHECK_FALSE(is_valid_name("cut \xEA\xB2"));
}

TEST_CASE("quoted text cannot break a line or command a terminal") {
    CHECK(quoted(std::string{"a\"b\n\x1B[2J\xC2\x9B\xFF°"}) == "\"a\\\"b\\n\\u001b[2J\\u009b\xEF\xBF\xBD°\"");
}

TEST_CASE("hex is read strictly") {
    CHECK(to_hex(from_hex("00fF7a").value()) == "00ff7a");
    for (const char* text : {"0", "0g", "-1", " 1", "0x"}) CHECK_FALSE(from_hex(text));
}

TEST_CASE("addresses are read as people write them") {
    CHECK(parse_address("example.org") == Address{"example.org", 7777});
    CHECK(parse_address("127.0.0.1:0") == Address{"127.0.0.1", 0});
    CHECK(parse_address("[::1]:80") == Address{"::1", 80});
    CHECK(to_string(parse_address("[::]")) == "[::]:7777");
    CHECK_THROWS_WITH(parse_address("::1:7777"), mentions("brackets"));
    for (const char* text : {"", ":7777", "a:", "a:65536", "a:-1", "a:7x", "[::1", "[::1]x1", "a b:1", "tcp://a"}) {
        CHECK_THROWS_WITH(parse_address(text), mentions("is not an address"));
    }
}

TEST_CASE("an event is one line of JSON") {
    const std::string text = captured([](std::FILE* file) {
        EventWriter{true, file}.write("joined", {{"match", "a\"\n"}, {"seat", Seat{3}}, {"ms", 1.5}, {"bot", true}});
        EventWriter{false, file}.write("hidden", {});
    });
    CHECK(text == R"({"event":"joined","match":"a\"\n","seat":3,"ms":1.5,"bot":true})" + std::string{"\n"});
}

TEST_CASE("a log keeps to its level and quotes its fields") {
    const std::string text = captured([](std::FILE* file) {
        Log log{LogLevel::warning, LogFormat::text, file};
        log.info("hidden");
        log.error("refused", {{"name", "x\ny=1"}});
    });
    CHECK(text.substr(text.find('Z')) == "Z error   refused name=\"x\\ny=1\"\n");
}

TEST_CASE("an event's values keep their types") {
    const Fields fields{{"none", std::optional<int>{}},
                        {"large", UINT64_MAX},
                        {"negative", std::int8_t{-3}},
                        {"texts", std::vector<std::string>{"\x7F"}},
                        {"objects", std::vector<Fields>{{{"b", 1}, {"a", RawJson{"[1, 2]"}}}}}};
    CHECK(json_object(fields) == R"({"none":null,"large":18446744073709551615,"negative":-3,"texts":["\u007f"],)"
                                 R"("objects":[{"b":1,"a":[1,2]}]})");
}

TEST_CASE("a sink gets the log's records, and may throw") {
    std::vector<Field::Value> names;
    Log log{LogLevel::warning, [&](const LogRecord& record) {
                CHECK(record.level == LogLevel::error);
                CHECK(record.message == "refused");
                names.push_back(record.fields.at(0).value);
                throw Error{"the sink is broken"};
            }};
    log.info("hidden");
    log.error("refused", {{"name", "x\ny"}});
    REQUIRE(names.size() == 1);
    CHECK(std::get<std::string>(names[0]) == "x\ny");
}

TEST_CASE("a file's size is known while it is being written") {
    const test::ScratchFolder folder;
    NewFile file{folder.path() / "growing"};
    file.write(Bytes(1000));
    std::error_code error;
    CHECK(current_file_size(file.path(), error) == 1000);
    CHECK_FALSE(error);
    static_cast<void>(current_file_size(folder.path() / "missing", error));
    CHECK(error == std::errc::no_such_file_or_directory);
}

TEST_CASE("control and direction characters reach neither a terminal nor a file's name") {
    // U+202E, U+0085, U+2066 and DEL, between letters that must stay as they are.
    const std::string name =
        "\xC3\xA9" + std::string{"\xE2\x80"} + "\xAE" + "\xC2\x85\xE2\x81" + "\xA6\x7F\xED\x95\x9C";
    CHECK(quoted(name) == "\"\xC3\xA9\\u202e\\u0085\\u2066\\u007f\xED\x95\x9C\"");
    const test::ScratchFolder folder;
    CHECK(path_to_utf8(NewFile{folder.path(), name, ".x"}.path())
              .ends_with("-\xC3\xA9%e2%80%ae%c2%85%e2%81%a6%7f\xED\x95\x9C.x"));
}

#ifndef _WIN32
TEST_CASE("a line that must be kept is never dropped, and comes back if nobody reads it") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    std::FILE* const unread = fdopen(ends[1], "w");
    LineWriter writer{unread};
    writer.write(std::string(1U << 20U, 'x'), Keep::always);  // More than a pipe holds.
    writer.write("first result", Keep::always);
    for (std::size_t line = 0; line < 2 * LineWriter::max_waiting; ++line) writer.write("chatter");
    writer.write("second result", Keep::always);
    CHECK(writer.dropped() == LineWriter::max_waiting);

    const std::vector<std::string> left = writer.finish({});
    CHECK(std::vector(left.begin() + 1, left.end()) == std::vector<std::string>{"first result", "second result"});
}
#endif
