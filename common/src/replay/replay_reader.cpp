#include "replay_reader.hpp"
#include "state/document.hpp"

#include <algorithm>
#include <vector>

#include <instep/sim/error.hpp>

#include "block_file.hpp"
#include "state/value_text.hpp"
#include "turn_model.hpp"

namespace instep {

using detail::BlockHead;
using detail::BlockKind;
using detail::fail_to_decode;

class ReplayReader::Cursor {
public:
    explicit Cursor(const std::filesystem::path& path) : file_{path} {
        guarded([&] { open(); });
        if (evidence_ && index().last_tick < evidence_->tick) {
            throw Error{file_.name() + " was cut short at tick " + std::to_string(index().last_tick) +
                        ", before its desync at tick " + std::to_string(evidence_->tick)};
        }
    }

    bool next() {
        if (hashes_.rest().empty()) return false;
        guarded([&] {
            model_.read(*coder_, turn_);
            hash_ = hashes_.number<std::uint64_t>();
            ++tick_;
            keyframe_.reset();
            if (hashes_.rest().empty()) read_until_turns();
        });
        return true;
    }

    struct Keyframe {
        Tick tick;
        std::uint64_t offset;
    };

    struct Index {
        std::vector<Keyframe> keyframes;
        Tick last_tick = 0;
        bool has_end = false;
        std::optional<GameFailure> failure;
    };

    const Index& index() {
        if (!index_) index_ = scan();
        return *index_;
    }

    Keyframe keyframe_before(Tick tick) {
        const std::vector<Keyframe>& keyframes = index().keyframes;
        return *std::prev(std::ranges::upper_bound(keyframes, std::max(tick, first_tick_), {}, &Keyframe::tick));
    }

    void seek(Tick tick) {
        const Keyframe keyframe = keyframe_before(tick);
        guarded([&] { start_at(keyframe); });
    }

private:
    friend class ReplayReader;

    [[noreturn]] void fail(Tick tick, const DecodeError& damage) const {
        throw DecodeError{file_.name() + " is damaged after tick " + std::to_string(tick) + ": " + damage.what()};
    }

    void guarded(const auto& action) {
        try {
            action();
        } catch (const DecodeError& damage) {
            hashes_ = ByteReader{{}};
            fail(tick_, damage);
        }
    }

    void open() {
        const auto required_head = [&] {
            const auto head = file_.head_at(offset_);
            if (!head) throw Error{file_.name() + " was cut short before its first state"};
            return *head;
        };
        BlockHead head = required_head();
        if (head.kind != BlockKind::header) fail_to_decode("the header is missing");
        header_ = detail::parse_header(take_body(head));
        for (head = required_head(); head.kind != BlockKind::keyframe; head = required_head()) {
            if (head.kind == BlockKind::report) {
                evidence_ = detail::unpack_value<ClientEvidence>(take_body(head));
            } else if (head.kind == BlockKind::test_case) {
                test_case_ = detail::unpack_value<TestCase>(take_body(head));
            } else if (head.kind == BlockKind::command) {
                header_.game.command = detail::parse_command_schema(take_body(head));
            } else if (head.kind == BlockKind::labels) {
                detail::parse_labels(take_body(head), header_.game);
            } else {
                skip_unknown(head);
            }
        }
        first_tick_ = head.tick;
        start_at({head.tick, offset_});
    }

    void start_at(const Keyframe& keyframe) {
        tick_ = keyframe.tick;
        offset_ = keyframe.offset;
        hash_.reset();
        turn_.clear();
        hashes_ = ByteReader{{}};
        read_until_turns();
    }

    void read_until_turns() {
        while (const auto head = file_.head_at(offset_)) {
            if (head->kind == BlockKind::turns) return start_turns(*head);
            if (head->tick != tick_) fail_to_decode("a block is missing or out of place");
            if (head->kind == BlockKind::keyframe) {
                read_keyframe(*head);
            } else if (head->kind == BlockKind::end) {
                take_body(*head);
                if (offset_ != file_.size()) fail_to_decode("bytes follow the end");
            } else {
                skip_unknown(*head);
            }
        }
    }

    void start_turns(const BlockHead& head) {
        ByteReader in{take_body(head)};
        const auto count = in.number<std::uint8_t>();
        if (count == 0 || head.tick != tick_ + count) fail_to_decode("a block is missing or out of place");
        hashes_ = ByteReader{in.bytes(count * sizeof(std::uint64_t))};
        coder_.emplace(in.rest());
    }

    void read_keyframe(const BlockHead& head) {
        keyframe_ = detail::unpack(take_body(head));
        const std::uint64_t hash = hash_snapshot(header_.game.state, *keyframe_);
        if (hash_.value_or(hash) != hash) fail_to_decode("a keyframe does not match its tick's hash");
        hash_ = hash;
        model_ = {};
    }

    /// A later writer may add blocks that a reader can do without. Their kinds are lower-case letters.
    void skip_unknown(const BlockHead& head) {
        const auto letter = static_cast<char>(head.kind);
        if (letter < 'a' || letter > 'z') fail_to_decode("a block is of an unknown kind, or out of place");
        take_body(head);
    }

    ByteView take_body(const BlockHead& head) {
        file_.read_body(offset_, head, body_);
        offset_ += BlockHead::bytes + head.size;
        return body_;
    }

    Index scan() {
        Index found{.last_tick = first_tick_};
        std::uint64_t offset = detail::BlockFile::first_offset;
        try {
            while (const auto head = file_.head_at(offset)) {
                if (head->tick < found.last_tick) fail_to_decode("a block is out of place");
                if (head->kind == BlockKind::keyframe) found.keyframes.push_back({head->tick, offset});
                if (head->kind == BlockKind::failure) {
                    Bytes body;
                    file_.read_body(offset, *head, body);
                    found.failure = detail::unpack_value<GameFailure>(body);
                }
                found.last_tick = head->tick;
                found.has_end = head->kind == BlockKind::end;
                offset += BlockHead::bytes + head->size;
            }
            if (found.keyframes.empty() || found.keyframes[0].tick != first_tick_) fail_to_decode("the file changed");
        } catch (const DecodeError& damage) {
            fail(found.last_tick, damage);
        }
        return found;
    }

    detail::BlockFile file_;
    MatchHeader header_;
    std::optional<ClientEvidence> evidence_;
    std::optional<TestCase> test_case_;
    Tick first_tick_ = 0;
    std::optional<Index> index_;

    /// Of the next block to read.
    std::uint64_t offset_ = detail::BlockFile::first_offset;
    Bytes body_;
    /// Both point into `body_`, at the turns still to come.
    ByteReader hashes_{{}};
    std::optional<detail::BitDecoder> coder_;
    detail::TurnModel model_;

    Tick tick_ = 0;
    Bytes turn_;
    std::optional<std::uint64_t> hash_;
    std::optional<Bytes> keyframe_;
};

ReplayReader::ReplayReader(const std::filesystem::path& path) : cursor_{std::make_unique<Cursor>(path)} {}
ReplayReader::ReplayReader(ReplayReader&& other) noexcept = default;
ReplayReader& ReplayReader::operator=(ReplayReader&& other) noexcept = default;
ReplayReader::~ReplayReader() = default;

const std::string& ReplayReader::name() const {
    return cursor_->file_.name();
}

const MatchHeader& ReplayReader::header() const {
    return cursor_->header_;
}

const std::optional<ClientEvidence>& ReplayReader::evidence() const {
    return cursor_->evidence_;
}

const std::optional<TestCase>& ReplayReader::test_case() const {
    return cursor_->test_case_;
}

Tick ReplayReader::first_tick() const {
    return cursor_->first_tick_;
}

Tick ReplayReader::last_tick() {
    return cursor_->index().last_tick;
}

bool ReplayReader::is_cut_short() {
    return !cursor_->index().has_end;
}

const std::optional<GameFailure>& ReplayReader::failure() {
    return cursor_->index().failure;
}

bool ReplayReader::next() {
    return cursor_->next();
}

void ReplayReader::seek(Tick tick) {
    cursor_->seek(tick);
}

Tick ReplayReader::keyframe_before(Tick tick) {
    return cursor_->keyframe_before(tick).tick;
}

Tick ReplayReader::tick() const {
    return cursor_->tick_;
}

ByteView ReplayReader::turn() const {
    return cursor_->turn_;
}

std::uint64_t ReplayReader::hash() const {
    return cursor_->hash_.value_or(0);
}

bool ReplayReader::has_keyframe() const {
    return cursor_->keyframe_.has_value();
}

ByteView ReplayReader::keyframe() const {
    return cursor_->keyframe_ ? ByteView{*cursor_->keyframe_} : ByteView{};
}

void require_same_game(const Rules& rules, const ReplayReader& replay) {
    const std::string mismatch =
        describe_mismatch(rules.info().identity, "this build", replay.header().game.identity, "the replay");
    if (!mismatch.empty()) throw Error{"cannot re-simulate " + replay.name() + ": " + escape_bytes(mismatch)};
}

}  // namespace instep
