#pragma once

#include <instep/sim/game.hpp>

#include <cstdint>
#include <vector>

namespace skirmish {

using UnitId = std::uint16_t;

/// Sends some of a player's units to a place.
struct Order {
    /// At two bytes each, this many leave room in an input of `instep::max_input_bytes`.
    static constexpr std::size_t max_units = 400;

    std::vector<UnitId> units;
    instep::Vec2 goal;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(units), CEREAL_NVP(goal));
    }
};

/// One tick's input: the orders given since the tick before, which is usually none.
struct Orders {
    std::vector<Order> list;

    /// A player who has said nothing has ordered nothing, so an order is never repeated.
    Orders guess() const { return {}; }

    /// Late orders join the next tick's, so none is lost. What would not fit one input waits a tick longer.
    bool merge(const Orders& newer) {
        list.insert(list.end(), newer.list.begin(), newer.list.end());
        return true;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(list));
    }
};

}  // namespace skirmish
