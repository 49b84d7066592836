#include "memory_conditions.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <new>
#include <span>

namespace instep::detail {
namespace {

constexpr std::size_t stack_bytes = std::size_t{16} << 10U;
constexpr std::size_t unfilled_stack_bytes = 256;
/// glibc keeps this many blocks of each size at hand, in steps of 16 bytes from 24 up to about a kilobyte.
constexpr std::size_t blocks_at_hand = 7;
constexpr std::size_t smallest_block = 24;
constexpr std::size_t size_step = 16;
constexpr std::size_t largest_block_at_hand = 1032;
/// Up to here a block is likely to be one object, whose address a game might compare.
constexpr std::size_t largest_object = 264;
/// Larger requests are cut from whatever large block was freed last.
constexpr std::size_t large_block = std::size_t{32} << 10U;

/// Called through a volatile pointer, because the optimiser drops writes to memory that is about to be freed.
void* (*const volatile fill_memory)(void*, int, std::size_t) = [](void* to, int fill, std::size_t size) {
    return std::memset(to, fill, size);
};

void arrange_blocks(std::size_t size, std::size_t count, MemoryConditions conditions) {
    std::array<void*, blocks_at_hand> storage{};
    const std::span blocks = std::span{storage}.first(count);
    // glibc tops up what it has at hand whenever it runs out. After this it has just what the next loop takes.
    for (void*& block : blocks) block = fill_memory(::operator new(size), 0, 0);
    for (void* block : blocks) ::operator delete(block);

    for (void*& block : blocks) block = fill_memory(::operator new(size), conditions.fill, size);
    // The block freed last is handed out first.
    std::ranges::make_heap(blocks, std::less{});
    std::ranges::sort_heap(blocks, std::less{});
    if (!conditions.descending) std::ranges::reverse(blocks);
    for (void* block : blocks) ::operator delete(block);
}

void (*const volatile fill_stack)(std::uint8_t) = [](std::uint8_t fill) {
    std::array<std::byte, stack_bytes> below;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    fill_memory(below.data(), fill, below.size());
};

/// The top of the stack holds return addresses and saved registers, so the work must start below that.
void (*const volatile run_lower)(const std::function<void()>&) = [](const std::function<void()>& work) {
    std::array<std::byte, unfilled_stack_bytes> gap{};
    work();
    fill_memory(gap.data(), 0, gap.size());
};

}  // namespace

void run_in(MemoryConditions conditions, const std::function<void()>& work) {
    arrange_blocks(large_block, 1, conditions);
    for (std::size_t size = smallest_block; size <= largest_block_at_hand; size += size_step) {
        arrange_blocks(size, size <= largest_object ? blocks_at_hand : 1, conditions);
    }
    fill_stack(conditions.fill);
    run_lower(work);
}

}  // namespace instep::detail
