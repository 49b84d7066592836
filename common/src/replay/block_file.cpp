#include "block_file.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

#include "os/system.hpp"
#include "protocol/text.hpp"

namespace instep::detail {
namespace {

/// Reading on through a gap this small is cheaper than a seek, which empties the stream's buffer.
constexpr std::uint64_t max_gap_to_read = 4096;

}  // namespace

BlockFile::BlockFile(const std::filesystem::path& path) : name_{path_to_utf8(path)} {
    std::error_code failure;
    size_ = current_file_size(path, failure);
    if (!failure) file_.open(path, std::ios::binary);
    if (!failure && !file_) failure = std::make_error_code(std::errc::permission_denied);
    if (failure) throw Error{"cannot open " + name_ + ": " + error_text(failure)};

    size_before_zeros_ = find_zeros_at_end();
    Bytes start(static_cast<std::size_t>(std::min(size_, first_offset)));
    read(0, start);
    const ByteView signature = std::as_bytes(std::span{replay_signature});
    const std::size_t compared = std::min(start.size(), signature.size());
    if (!std::ranges::equal(signature.first(compared), ByteView{start}.first(compared))) {
        throw Error{name_ + " is not a replay, or its first bytes are damaged"};
    }
    if (start.size() < first_offset) return;

    const auto version = ByteReader{ByteView{start}.subspan(signature.size())}.number<std::uint32_t>();
    if (version < 1 || version > replay_format_version) {
        throw Error{name_ + " is damaged or from a later Instep: its format version is " + std::to_string(version) +
                    ", and this build reads versions 1 to " + std::to_string(replay_format_version)};
    }
}

std::uint64_t BlockFile::find_zeros_at_end() {
    std::array<std::byte, 4096> buffer{};
    for (std::uint64_t end = size_; end > 0;) {
        const auto part =
            std::span{buffer}.first(static_cast<std::size_t>(std::min<std::uint64_t>(end, buffer.size())));
        end -= part.size();
        read(end, part);
        const auto last = std::find_if(part.rbegin(), part.rend(), [](std::byte byte) { return byte != std::byte{0}; });
        if (last != part.rend()) return end + static_cast<std::uint64_t>(part.rend() - last);
    }
    return 0;
}

BlockHead BlockFile::read_head(std::uint64_t offset) {
    std::array<std::byte, BlockHead::bytes> bytes{};
    read(offset, bytes);
    return parse_head(bytes);
}

std::optional<BlockHead> BlockFile::head_at(std::uint64_t offset) {
    std::uint64_t end = offset + BlockHead::bytes;
    if (end > size_) return std::nullopt;
    try {
        const BlockHead head = read_head(offset);
        end += head.size;
        if (end > size_) return std::nullopt;
        // A whole block may end in zeros too, so its checksum decides.
        if (Bytes body; end > size_before_zeros_) read_body(offset, head, body);
        return head;
    } catch (const DecodeError&) {
        if (end <= size_before_zeros_) throw;
        return std::nullopt;
    }
}

void BlockFile::read_body(std::uint64_t offset, const BlockHead& head, Bytes& body) {
    body.resize(head.size);
    read(offset + BlockHead::bytes, body);
    if (checksum_of(body) != head.checksum) fail_to_decode("a block does not match its checksum");
}

void BlockFile::read(std::uint64_t offset, std::span<std::byte> into) {
    if (offset < position_ || offset > position_ + max_gap_to_read) {
        file_.seekg(static_cast<std::streamoff>(offset));
    } else if (offset > position_) {
        file_.ignore(static_cast<std::streamsize>(offset - position_));
    }
    file_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size()));
    if (!file_) throw Error{"cannot read " + name_};
    position_ = offset + into.size();
}

}  // namespace instep::detail
