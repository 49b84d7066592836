#include "match_files.hpp"

#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t ring_file = 2;

Bytes contents_or_nothing(const fs::path& path) {
    return fs::exists(path) ? read_file(path) : Bytes{};
}

}  // namespace

fs::path MatchFiles::path_of(std::size_t file) const {
    return services_.state->path() / (id_ + StateFolder::match_extensions.at(file));
}

std::optional<RecoveredMatch> MatchFiles::recover() {
    const std::array checkpoints{contents_or_nothing(path_of(0)), contents_or_nothing(path_of(1))};
    Bytes ring = contents_or_nothing(path_of(ring_file));
    const bool has_whole_ring = ring.size() == record_ring::file_bytes;
    ring.resize(record_ring::file_bytes);
    std::optional<RecoveredMatch> match = recover_match({checkpoints[0], checkpoints[1]}, ring);
    if (!match && !checkpoints[0].empty())
        services_.faults.warning("a match has no whole checkpoint, and is lost", {{"id", id_}});

    // One that was reported without an ending had a step that never returned.
    if (!match || (match->was_reported && !match->progress.ending)) {
        is_reported_ = is_over_ = true;
        remove_if_done();
        return std::nullopt;
    }
    place_ = match->place;
    if (has_whole_ring) ring_->open(path_of(ring_file));
    return match;
}

void MatchFiles::attach(CrashNote& note, Handlers handlers) {
    note.on_crash = [ring = ring_](int signal) { ring->mark_crash(signal); };
    handlers_ = std::move(handlers);
}

void MatchFiles::on_disk(const char* failure, std::function<void()> work) {
    services_.storage.run([self = shared_from_this(), failure, work = std::move(work)] {
        try {
            work();
        } catch (const std::exception& error) {
            self->services_.faults.warning(failure, {{"id", self->id_}, {"reason", error.what()}});
        }
    });
}

void MatchFiles::write(Checkpoint checkpoint) {
    is_writing_ = true;
    on_disk("a match's state could not be written, so a crash would set it back",
            [this, mark = handlers_.mark_replay(), pending = std::make_shared<Checkpoint>(std::move(checkpoint))] {
                if (mark) pending->replay = *mark;
                append(*pending);
            });
    services_.storage.run([self = shared_from_this()] {
        if (const auto on_begun = std::exchange(self->handlers_.on_begun, nullptr)) on_begun();
        self->is_writing_ = false;
    });
}

void MatchFiles::append(const Checkpoint& checkpoint) {
    ring_->open(path_of(ring_file));
    CheckpointPlace place = place_.next();
    NewFile file = NewFile::reopen(path_of(place.file), place.offset);
    file.write(frame_checkpoint(checkpoint));
    file.sync();
    if (place.offset == 0) sync_folder(services_.state->path());
    place.offset = file.size();
    place_ = place;
}

void MatchFiles::add_result(std::string json) {
    on_disk("a result could not be written, so its match's files stay", [this, json = std::move(json)] {
        has_lost_result_ = true;
        ring_->sync();  // Or a power cut could have the match played to another end.
        services_.state->add_result(json);
        has_lost_result_ = false;
    });
}

void MatchFiles::mark_reported() {
    on_disk("a match's files could not be removed", [this] {
        is_reported_ = !has_lost_result_;
        if (is_reported_) ring_->mark_reported();
        remove_if_done();
    });
}

void MatchFiles::mark_over() {
    on_disk("a match's files could not be removed", [this] {
        is_over_ = true;
        remove_if_done();
    });
}

void MatchFiles::remove_if_done() {
    if (!is_reported_ || !is_over_) return;
    ring_->close();
    // The ring goes last, since it is what says that the rest is of no use.
    for (std::size_t file = 0; file <= ring_file; ++file) fs::remove(path_of(file));
}

}  // namespace instep
