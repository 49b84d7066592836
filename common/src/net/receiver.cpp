#include "receiver.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "os/clock.hpp"

namespace instep {

#ifdef __linux__

template <class AnySocket>
Receiver<AnySocket>::Receiver(AnySocket& socket) : socket_{socket} {
    const int enabled = 1;
    setsockopt(socket_.native_handle(), SOL_SOCKET, SO_TIMESTAMPNS, &enabled, sizeof enabled);
}

template <class AnySocket>
auto Receiver<AnySocket>::receive(std::span<std::byte> buffer, [[maybe_unused]] asio::ip::udp::endpoint* sender)
    -> Received {
    iovec data{buffer.data(), buffer.size()};
    alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(timespec))> control{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    if (sender != nullptr) {
        message.msg_name = sender->data();
        message.msg_namelen = static_cast<socklen_t>(sender->capacity());
    }
    const ssize_t size = recvmsg(socket_.native_handle(), &message, 0);
    Received received;
    if (size < 0) received.error = {errno, asio::error::get_system_category()};
    if (size == 0 && sender == nullptr) received.error = asio::error::eof;

    // Stamps are in calendar time. If that was set since the last read, the smaller offset errs on the late side.
    const Duration calendar_now = std::chrono::system_clock::now().time_since_epoch();
    const LocalTime now = local_now();
    const Duration offset_now = calendar_now - now.time_since_epoch();
    const Duration offset = std::min(std::exchange(calendar_offset_, offset_now), offset_now);
    const LocalTime read_before = std::exchange(last_read_, now);
    if (received.error) return received;

    received = {static_cast<std::size_t>(size), now};
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
        timespec stamp{};
        std::memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
        const LocalTime stamped{std::chrono::seconds{stamp.tv_sec} + Duration{stamp.tv_nsec} - offset};
        // Bytes that waited behind a lost packet carry a stamp from before they could be read.
        received.arrived = std::min(sender != nullptr ? stamped : std::max(stamped, read_before), now);
        has_seen_stamp_ = true;
    }
    return received;
}

#else

template <class AnySocket>
Receiver<AnySocket>::Receiver(AnySocket& socket) : socket_{socket} {}

template <class AnySocket>
auto Receiver<AnySocket>::receive(std::span<std::byte> buffer, [[maybe_unused]] asio::ip::udp::endpoint* sender)
    -> Received {
    Received received;
    const auto room = asio::buffer(buffer.data(), buffer.size());
    if constexpr (std::is_same_v<AnySocket, DatagramSocket>) {
        received.size = socket_.receive_from(room, *sender, 0, received.error);
    } else {
        received.size = socket_.read_some(room, received.error);
    }
    received.arrived = last_read_ = local_now();
    return received;
}

#endif

template <class AnySocket>
void Receiver<AnySocket>::let_few_bytes_wait(bool wanted) {
    constexpr int many_bytes = 2048;  // More than the largest input.
    if (!has_seen_stamp_ || std::exchange(few_bytes_wait_, wanted) == wanted) return;
    asio::error_code ignored;
    socket_.set_option(Socket::receive_low_watermark{wanted ? many_bytes : 1}, ignored);
}

template class Receiver<Socket>;
template class Receiver<DatagramSocket>;

}  // namespace instep
