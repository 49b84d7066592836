#pragma once

#include <optional>
#include <string>
#include <variant>

#include "handshake_messages.hpp"

namespace instep {

/// A client's answer to a query.
[[nodiscard]] ContentHashes hash_content(ByteView content, const ContentQuery& query);

/// The server's side of finding the first byte in which a client's content differs. Neither side sends any content.
class ContentSearch {
public:
    explicit ContentSearch(DescribedValue content);

    [[nodiscard]] ContentQuery first_query() const { return {0, content_.bytes.size()}; }

    /// The next query, or else the path of the field. That is empty if the answers point to no field.
    [[nodiscard]] std::variant<ContentQuery, std::string> narrow(const ContentQuery& query,
                                                                 const ContentHashes& answer) const;

private:
    DescribedValue content_;
    /// Every client is asked the first query, which covers all the content.
    ContentHashes first_hashes_;
};

}  // namespace instep
