#include "content_search.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "state/document.hpp"

namespace instep {
namespace {

std::uint64_t part_size(const ContentQuery& query) {
    return query.size / ContentHashes::parts + (query.size % ContentHashes::parts != 0 ? 1 : 0);
}

/// Takes up to `size` bytes from the front.
ByteView take(ByteView& bytes, std::uint64_t size) {
    const ByteView taken = bytes.first(static_cast<std::size_t>(std::min<std::uint64_t>(size, bytes.size())));
    bytes = bytes.subspan(taken.size());
    return taken;
}

}  // namespace

ContentHashes hash_content(ByteView content, const ContentQuery& query) {
    take(content, query.offset);
    ContentHashes answer;
    for (ByteView range = take(content, query.size); !range.empty();) {
        answer.hashes.push_back(hash_bytes(take(range, part_size(query))));
    }
    return answer;
}

ContentSearch::ContentSearch(DescribedValue content)
    : content_{std::move(content)}, first_hashes_{hash_content(content_.bytes, first_query())} {}

std::variant<ContentQuery, std::string> ContentSearch::narrow(const ContentQuery& query,
                                                              const ContentHashes& answer) const {
    const ContentHashes ours =
        query.size == content_.bytes.size() ? first_hashes_ : hash_content(content_.bytes, query);
    const auto differing = std::ranges::mismatch(ours.hashes, answer.hashes).in1;
    if (differing == ours.hashes.end()) return "";

    const std::uint64_t skipped = static_cast<std::uint64_t>(differing - ours.hashes.begin()) * part_size(query);
    const ContentQuery next{query.offset + skipped, std::min(part_size(query), query.size - skipped)};
    if (next.size > 1) return next;
    try {
        const Layout layout{content_.schema};
        return Document{layout, content_.bytes}.field_at(content_.bytes.data() + next.offset).path;
    } catch (const DecodeError&) {  // A struct with no default constructor cannot be described.
        return "";
    }
}

}  // namespace instep
