#include <instep/sim/detail/cycles.hpp>

#include <algorithm>
#include <cstdint>
#include <span>

#include <instep/sim/detail/limits.hpp>

namespace instep::detail {
namespace {

using Link = SharedObjects::Link;

/// The root, or a shared object.
struct Node {
    std::span<const Link> links;
    /// How many links lead here, and how many of them are from nodes that may be in a cycle.
    long owners = 0;
    long open_owners = 0;
    /// Of the longest chain that leads here.
    int length = 0;
    bool is_held_outside = false;
};

/// `links` are in the order of their holders.
std::vector<Node> make_nodes(std::size_t objects, const std::vector<Link>& links) {
    std::vector<Node> nodes(objects + 1);
    for (const Link& link : links) {
        std::span<const Link>& own = nodes[link.first].links;
        own = {own.empty() ? &link : own.data(), own.size() + 1};
        nodes[link.second].open_owners = ++nodes[link.second].owners;
    }
    return nodes;
}

/// Those that are neither in nor below a cycle, each before those that it owns.
std::vector<std::uint32_t> sort_acyclic(std::vector<Node>& nodes) {
    std::vector<std::uint32_t> order;
    for (std::uint32_t number = 0; number < nodes.size(); ++number) {
        if (nodes[number].owners == 0) order.push_back(number);
    }
    for (std::size_t index = 0; index < order.size(); ++index) {
        for (const auto& [from, to] : nodes[order[index]].links) {
            nodes[to].length = std::max(nodes[to].length, nodes[from].length + 1);
            if (--nodes[to].open_owners == 0) order.push_back(to);
        }
    }
    return order;
}

void mark_held_outside(std::vector<Node>& nodes, const std::vector<SharedObjects::Entry>& objects) {
    std::vector<std::uint32_t> found;
    for (std::uint32_t number = 1; number < nodes.size(); ++number) {
        // The entry is one more owner.
        if (objects[number - 1].owner.use_count() > nodes[number].owners + 1) found.push_back(number);
    }
    while (!found.empty()) {
        Node& node = nodes[found.back()];
        found.pop_back();
        if (std::exchange(node.is_held_outside, true)) continue;
        for (const Link& link : node.links) found.push_back(link.second);
    }
}

}  // namespace

void CycleBreaker::break_cycles(std::vector<SharedObjects::Entry>& objects, const std::vector<Link>& links) {
    if (links.empty() || links.back().first == 0) return;
    std::vector<Node> nodes = make_nodes(objects.size(), links);
    const std::vector<std::uint32_t> order = sort_acyclic(nodes);
    if (order.size() < nodes.size()) mark_held_outside(nodes, objects);

    for (const std::uint32_t number : order) {
        if (nodes[number].length > max_nesting) held_.push_back(objects[number - 1].owner);
    }
    for (std::size_t number = 1; number < nodes.size(); ++number) {
        const auto [member, address] = objects[number - 1].object;
        if (nodes[number].open_owners > 0 && !nodes[number].is_held_outside && member->type.reset != nullptr)
            member->type.reset(const_cast<void*>(address));
    }
}

}  // namespace instep::detail
