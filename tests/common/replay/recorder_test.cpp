#include "replay/replay_recorder.hpp"

#include <set>

#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "sample.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace instep::test {
namespace {

struct Backstage {
    void catch_up() {
        for (; !waiting.empty(); waiting.pop_back()) waiting.back()();
    }

    ReplayRecorder::Options options_for(const std::filesystem::path& path) {
        return {.run = [this](std::function<void()> job) { waiting.push_back(std::move(job)); },
                .create = [path] { return NewFile{path}; },
                .on_done = [this](const auto& /*path*/, const std::string& error) { endings.push_back(error); },
                .keyframe_interval = 250};
    }

    std::vector<std::function<void()>> waiting;
    std::vector<std::string> endings;
};

}  // namespace

TEST_CASE("a recorder's file is never a second behind the match") {
    const Sample sample{600};
    const ScratchFolder folder;
    const auto path = folder.path() / path_from_utf8("리플레이 č 🎮/경기 1.replay");
    Backstage jobs;
    ReplayRecorder recorder{jobs.options_for(path), sample.header, sample.states[0]};
    CHECK_FALSE(std::filesystem::exists(path));
    for (Tick tick = 1; tick <= 600; ++tick) {
        recorder.add(sample.turns[tick - 1].turn, sample.turns[tick - 1].hash, sample.states[tick]);
        jobs.catch_up();
        REQUIRE(ReplayReader{path}.last_tick() > tick - 60);
    }
    CHECK(ReplayReader{path}.is_cut_short());
    CHECK(jobs.endings.empty());

    recorder.finish(sample.states[600]);
    jobs.catch_up();
    ReplayReader reader{path};
    CHECK(sample.is_in(reader));
    CHECK(reader.has_keyframe());
    CHECK_FALSE(reader.is_cut_short());
    CHECK(jobs.endings == std::vector<std::string>{""});
}

TEST_CASE("jobs that run after the recorder is gone still finish the file, and never replace one") {
    const Sample sample{300};
    const ScratchFolder folder;
    const auto path = folder.path() / "late.replay";
    Backstage jobs;
    for (const Tick ticks : {300, 100}) {
        {
            ReplayRecorder recorder{jobs.options_for(path), sample.header, sample.states[0]};
            for (Tick tick = 1; tick <= ticks; ++tick) {
                recorder.add(sample.turns[tick - 1].turn, sample.turns[tick - 1].hash, sample.states[tick]);
            }
        }
        jobs.catch_up();
    }
    ReplayReader reader{path};
    CHECK(sample.is_in(reader));
    CHECK(reader.tick() == 300);
    REQUIRE(jobs.endings.size() == 2);
    CHECK(jobs.endings[0].empty());
    CHECK_THAT(jobs.endings[1], mentions("cannot create") && mentions("late.replay"));
}

TEST_CASE("a match's name stays text in a file's name, and equal names give separate files") {
    const ScratchFolder folder;
    std::set<std::filesystem::path> paths;
    for (const char* name : {"../../etc/x", "..\\x", "CON", "a:b*?\n", "경기", "same", "same", "same", ""}) {
        const NewFile file{folder.path(), name, ".replay"};
        CHECK(file.path().parent_path() == folder.path());
        CHECK(paths.insert(file.path()).second);
    }
    CHECK_THAT(path_to_utf8(NewFile{folder.path(), "../경기 1", ".x"}.path()), mentions("-%2e%2e%2f경기%201.x"));
}

}  // namespace instep::test
