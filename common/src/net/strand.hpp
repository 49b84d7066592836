#pragma once

#include <utility>

#include <asio/bind_executor.hpp>
#include <asio/io_context.hpp>
#include <asio/strand.hpp>

#include "event_loop.hpp"

namespace instep {

struct Strand::State {
    asio::io_context& context;
    asio::strand<asio::io_context::executor_type> executor;
};

/// Makes an asio completion handler run on `strand`.
template <class Handler>
auto on(const Strand& strand, Handler&& handler) {
    return asio::bind_executor(strand.state().executor, std::forward<Handler>(handler));
}

}  // namespace instep
