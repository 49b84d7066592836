// Usage: realm server|desync ARGUMENT...   or   realm client ADDRESS MATCH NAME
// A game whose `Trap` command crashes or hangs the step: 0 segfaults, 1 aborts, 2 hangs and 3 overflows the stack.

#include <cstdio>
#include <cstdlib>
#include <thread>

#include <instep/client/connect.hpp>
#include <instep/desync/main.hpp>
#include <instep/server/main.hpp>

#include "../../support/realm.hpp"

namespace instep::test {
namespace {

int recurse(int depth, int limit) {
    return depth == limit ? 0 : recurse(depth + 1, limit) + 1;
}

void spring(int kind) {
    int* volatile nowhere = nullptr;
    if (kind == 0) *nowhere = 1;  // NOLINT(clang-analyzer-core.NullDereference)
    if (kind == 1) std::abort();
    if (kind == 2) std::this_thread::sleep_for(std::chrono::hours{1});
    if (kind == 3) std::printf("%d\n", recurse(0, -1));
}

std::shared_ptr<const Rules> trapped_rules() {
    return std::make_shared<const GameRules<Realm>>(Realm::Content{.on_trap = spring});
}

int play(const char* address, const char* match, const char* name) {
    ConnectOptions options;
    options.address = address;
    options.session.match = match;
    options.session.name = name;
    const ClientReport report = Client<Realm>{trapped_rules(), options}.wait();
    std::puts(report.message.c_str());
    return report.status == Status::finished ? 0 : 2;
}

}  // namespace
}  // namespace instep::test

int main(int argc, char** argv) {
    using namespace instep::test;
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode == "server") return instep::server_main(argc - 1, argv + 1, trapped_rules);
    if (mode == "desync")
        return instep::desync_main([] { return instep::GameUnderTest{trapped_rules()}; }, argc - 1, argv + 1);
    return argc == 5 ? play(argv[2], argv[3], argv[4]) : 2;
}
