#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "replay_format.hpp"

namespace instep::detail {

/// The blocks of a replay file, by their offsets. Damage throws `DecodeError`.
class BlockFile {
public:
    static constexpr std::uint64_t first_offset = replay_signature.size() + sizeof replay_format_version;

    /// Throws `Error` unless the file is a replay of a known version.
    explicit BlockFile(const std::filesystem::path& path);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Empty unless the file holds the whole block.
    [[nodiscard]] std::optional<BlockHead> head_at(std::uint64_t offset);
    void read_body(std::uint64_t offset, const BlockHead& head, Bytes& body);

private:
    [[nodiscard]] std::uint64_t find_zeros_at_end();
    [[nodiscard]] BlockHead read_head(std::uint64_t offset);
    void read(std::uint64_t offset, std::span<std::byte> into);

    std::string name_;
    std::ifstream file_;
    /// When it was opened. A recorder may still be adding to it.
    std::uint64_t size_ = 0;
    /// A power cut may leave zeros in place of what had not reached the disk.
    std::uint64_t size_before_zeros_ = 0;
    std::uint64_t position_ = 0;
};

}  // namespace instep::detail
