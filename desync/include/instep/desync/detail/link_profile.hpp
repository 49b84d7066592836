#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <instep/common/detail/time.hpp>

namespace instep {

/// The path between a client and its server. Delays and loss apply to each direction separately.
struct LinkProfile {
    std::string_view name;
    Duration round_trip{};      ///< Of the fastest possible messages.
    Duration jitter{};          ///< Mean of an exponentially distributed extra delay.
    double loss = 0;            ///< Share of packets, from 0 to 1.
    Duration upstream_burst{};  ///< For the last 10 s of every 20, up to this much more delay on the way up.
    std::int64_t down_bits_per_second = 20'000'000;
    std::int64_t up_bits_per_second = 5'000'000;
    int loss_burst = 1;  ///< Packets are lost this many in a row.
    /// Shares of datagrams that are overtaken by those of the next 50 ms, and that arrive twice.
    double reordering = 0;
    double duplicates = 0;
    bool blocks_datagrams = false;
};

namespace links {

inline constexpr LinkProfile lan{.name = "lan",
                                 .round_trip = std::chrono::microseconds{500},
                                 .jitter = std::chrono::microseconds{50},
                                 .down_bits_per_second = 1'000'000'000,
                                 .up_bits_per_second = 1'000'000'000};
inline constexpr LinkProfile broadband{
    .name = "broadband", .round_trip = std::chrono::milliseconds{30}, .jitter = std::chrono::milliseconds{2}};
inline constexpr LinkProfile wifi{
    .name = "wifi", .round_trip = std::chrono::milliseconds{40}, .jitter = std::chrono::milliseconds{5}, .loss = 0.005};
inline constexpr LinkProfile lossy{
    .name = "lossy", .round_trip = std::chrono::milliseconds{80}, .jitter = std::chrono::milliseconds{3}, .loss = 0.02};
inline constexpr LinkProfile upload{.name = "upload",
                                    .round_trip = std::chrono::milliseconds{30},
                                    .jitter = std::chrono::milliseconds{2},
                                    .upstream_burst = std::chrono::milliseconds{80}};
inline constexpr LinkProfile bursty{
    .name = "bursty", .round_trip = lossy.round_trip, .jitter = lossy.jitter, .loss = lossy.loss, .loss_burst = 3};
inline constexpr LinkProfile poor{.name = "poor",
                                  .round_trip = lossy.round_trip,
                                  .jitter = lossy.jitter,
                                  .loss = 0.1,
                                  .reordering = 0.01,
                                  .duplicates = 0.01};
inline constexpr LinkProfile firewalled{.name = "firewalled",
                                        .round_trip = lossy.round_trip,
                                        .jitter = lossy.jitter,
                                        .loss = lossy.loss,
                                        .blocks_datagrams = true};
inline constexpr LinkProfile narrow{.name = "narrow",
                                    .round_trip = lossy.round_trip,
                                    .jitter = lossy.jitter,
                                    .loss = lossy.loss,
                                    .down_bits_per_second = 256'000,
                                    .up_bits_per_second = 256'000};

inline constexpr std::array all{lan, broadband, wifi, lossy, upload, bursty, poor, firewalled, narrow};

}  // namespace links

/// The profile in `links::all` with this name.
[[nodiscard]] std::optional<LinkProfile> find_link(std::string_view name);

}  // namespace instep
