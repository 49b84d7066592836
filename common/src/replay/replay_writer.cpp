#include "replay_writer.hpp"

#include <utility>

#include <instep/sim/detail/encode.hpp>
#include <instep/sim/error.hpp>

#include "os/new_file.hpp"
#include "replay_format.hpp"
#include "turn_model.hpp"

namespace instep {

using detail::BlockKind;

class ReplayWriter::Blocks {
public:
    Blocks(Tick first_tick, int tick_rate, Bytes start = {})
        : tick_{first_tick}, turns_per_block_{turns_per_block(tick_rate)}, done_{std::move(start)} {}

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] Bytes take() { return std::exchange(done_, {}); }

    void add(BlockKind kind, ByteView body) {
        close_turns();
        detail::append_block(done_, kind, tick_, body);
    }

    void add_turn(ByteView turn, std::uint64_t hash) {
        model_.write(coder_, turn);
        hashes_.push_back(hash);
        ++tick_;
        if (std::ssize(hashes_) >= turns_per_block_) close_turns();
    }

    void add_keyframe(ByteView snapshot) {
        if (std::exchange(keyframe_tick_, tick_) == tick_) return;
        add(BlockKind::keyframe, detail::pack(snapshot));
        model_ = {};
    }

    void close_turns() {
        if (hashes_.empty()) return;
        Bytes body;
        {
            ByteWriter out{body};
            out.number(static_cast<std::uint8_t>(hashes_.size()));
            for (const std::uint64_t hash : hashes_) out.number(hash);
            out.bytes(std::exchange(coder_, {}).finish());
        }
        detail::append_block(done_, BlockKind::turns, tick_, body);
        hashes_.clear();
    }

private:
    static_assert(turns_per_block(max_tick_rate) <= 255, "a block counts its turns in one byte");

    Tick tick_;
    Tick keyframe_tick_ = -1;
    Tick turns_per_block_;
    detail::TurnModel model_;
    detail::BitEncoder coder_;
    std::vector<std::uint64_t> hashes_;
    Bytes done_;
};

ReplayWriter::ReplayWriter(const MatchHeader& header, Tick first_tick, ByteView snapshot,
                           const ClientEvidence* evidence, const TestCase* test_case)
    : blocks_{std::make_unique<Blocks>(first_tick, header.tick_rate,
                                       encode(std::pair{detail::replay_signature, replay_format_version}))} {
    blocks_->add(BlockKind::header, detail::pack_value(header));
    if (evidence != nullptr) blocks_->add(BlockKind::report, detail::pack_value(*evidence));
    if (test_case != nullptr) blocks_->add(BlockKind::test_case, detail::pack_value(*test_case));
    if (header.game.command) blocks_->add(BlockKind::command, detail::pack_value(*header.game.command));
    if (const Bytes labels = detail::labels_body(header.game); !labels.empty()) blocks_->add(BlockKind::labels, labels);
    blocks_->add_keyframe(snapshot);
}

ReplayWriter::ReplayWriter(int tick_rate, Tick tick, ByteView snapshot)
    : blocks_{std::make_unique<Blocks>(tick, tick_rate)} {
    blocks_->add_keyframe(snapshot);  // It resets the model of the turns, which this writer has not seen.
}

ReplayWriter::~ReplayWriter() = default;

Tick ReplayWriter::tick() const {
    return blocks_->tick();
}

void ReplayWriter::add_turn(ByteView turn, std::uint64_t hash) {
    blocks_->add_turn(turn, hash);
}

void ReplayWriter::add_keyframe(ByteView snapshot) {
    blocks_->add_keyframe(snapshot);
}

void ReplayWriter::close_block() {
    blocks_->close_turns();
}

void ReplayWriter::finish(const std::optional<GameFailure>& failure) {
    if (failure) blocks_->add(BlockKind::failure, detail::pack_value(*failure));
    blocks_->add(BlockKind::end, {});
}

Bytes ReplayWriter::take() {
    return blocks_->take();
}

Bytes encode_saved_match(const SavedMatch& match) {
    ReplayWriter writer{match.header, match.tick, match.snapshot};
    writer.finish();
    return writer.take();
}

Bytes encode_report(const DesyncReport& report) {
    const ClientEvidence evidence{report.tick, report.seat, report.player, report.client_build, report.client_state};
    const Recording& history = report.history;
    ReplayWriter writer{history.header, history.first_tick, history.snapshot, &evidence};
    for (const SealedTurn& sealed : history.turns) writer.add_turn(sealed.turn, sealed.hash);
    if (!report.server_state.empty()) writer.add_keyframe(report.server_state);
    writer.finish();
    return writer.take();
}

std::filesystem::path save_report(const std::filesystem::path& folder, const DesyncReport& report) {
    const Bytes bytes = encode_report(report);
    const std::string ending =
        std::string{report_name_mark} + std::to_string(report.tick) + std::string{replay_extension};
    NewFile file{folder, report.history.header.match, ending};
    file.write_or_discard(bytes);
    return file.path();
}

}  // namespace instep
