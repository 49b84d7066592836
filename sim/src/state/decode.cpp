#include <instep/sim/detail/decode.hpp>

#include <new>
#include <string>

namespace instep {
namespace {

/// A path into a deeply nested value is cut off here.
constexpr std::size_t max_field_length = 120;

/// Below this many objects and containers, a shared object is made at once but loaded later.
constexpr int max_eager_depth = 64;
/// One with `load_and_construct` cannot wait.
constexpr int max_constructing_depth = 2 * max_pointer_nesting;

std::string shortened(std::string field) {
    if (field.size() > max_field_length) field.replace(max_field_length, std::string::npos, "...");
    return field;
}

[[noreturn]] void rethrow_within(const std::string& outer) {
    try {
        throw;
    } catch (const FieldError& error) {
        const std::string& inner = error.field();
        const bool needs_dot = !outer.empty() && !inner.empty() && inner[0] != '[' && inner[0] != '<';
        throw FieldError{shortened(outer + (needs_dot ? "." : "") + inner), error.cause()};
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw FieldError{outer, error.what()};
    } catch (...) {
        throw FieldError{outer, "validate refuses it"};
    }
}

[[noreturn]] void rethrow_in_object(const detail::Family::Member& member) {
    rethrow_within(member.tagged.name.empty() ? "" : '<' + member.tagged.name + '>');
}

}  // namespace

FieldError::FieldError(std::string field, std::string cause)
    : DecodeError{field.empty() ? cause : field + ": " + cause}, field_{std::move(field)}, cause_{std::move(cause)} {}

void detail::rethrow_in_member(const char* name) {
    rethrow_within(name);
}

void detail::rethrow_in_element(std::size_t index) {
    rethrow_within('[' + std::to_string(index) + ']');
}

void detail::rethrow_in_alternative(std::size_t index) {
    rethrow_within('<' + std::to_string(index) + '>');
}

namespace detail {

std::vector<ByteView> split_object_table(ByteView bytes) {
    const auto take_last = [&](std::uint64_t size) {
        if (size > bytes.size()) fail_to_decode("the table of shared objects is larger than the bytes");
        const ByteView last = bytes.last(static_cast<std::size_t>(size));
        bytes = bytes.first(bytes.size() - last.size());
        return last;
    };
    constexpr std::size_t word = sizeof(std::uint32_t);
    const std::uint64_t count = ByteReader{take_last(word)}.number<std::uint32_t>();
    const ByteView sizes = take_last(count * word);
    if (count == 0 || count > bytes.size() / word) fail_to_decode("the table of shared objects has a wrong count");
    std::vector<ByteView> objects(static_cast<std::size_t>(count));
    for (std::size_t index = objects.size(); index-- > 0;)
        objects[index] = take_last(ByteReader{sizes.subspan(index * word)}.number<std::uint32_t>());
    return objects;
}

void Decoder::fail_on_depth(int limit) {
    fail_to_decode(limit == max_nesting
                       ? "containers are nested more than 64 deep"
                       : "unique_ptr and containers are nested more than 256 deep; a longer chain needs shared_ptr");
}

void Decoder::begin_item(std::uint32_t tag, std::uint32_t& items_left) {
    if (items_left-- == 0) fail_to_decode("load reads more members than save wrote");
    static_cast<void>(in_.bytes(in_.number<std::uint8_t>()));
    if (in_.number<std::uint32_t>() != tag) fail_to_decode("load reads another type than save wrote here");
}

void* Decoder::read_unique(const Family& family) {
    const auto tag = in_.number<std::uint32_t>();
    if (tag == 0) return nullptr;
    const Family::Member& member = family.with_tag(tag);
    try {
        count_memory(member.type.size);
        const int outer_limit = std::exchange(max_depth_, max_pointer_nesting);
        descend();
        void* const object = member.type.load_unique(*this);
        --depth_;
        max_depth_ = outer_limit;
        return family.base_of(member, object);
    } catch (...) {
        rethrow_in_object(member);
    }
}

void Decoder::open_object_table() {
    const std::vector<ByteView> objects = split_object_table(objects_.bytes);
    count_memory(objects.size() * sizeof(SharedSlot));
    objects_.slots.reserve(objects.size());
    for (const ByteView bytes : objects) objects_.slots.push_back({bytes});
}

std::shared_ptr<void> Decoder::read_shared(const Family& family, bool is_owner) {
    const auto number = in_.number<std::uint32_t>();
    if (number == 0) return nullptr;
    if (objects_.slots.empty()) open_object_table();
    if (number > objects_.slots.size()) fail_to_decode("a pointer is to an object that is not there");
    SharedSlot& slot = objects_.slots[number - 1];
    slot.is_owned = slot.is_owned || is_owner;
    const Family::Member& member = family.with_tag(ByteReader{slot.bytes}.number<std::uint32_t>());
    if (slot.member == nullptr) {
        slot.member = &member;
        count_memory(member.type.size);
        const bool can_wait = member.type.load != nullptr;
        if (can_wait) member.type.make_shared(*this, slot);
        can_wait&& outer_depth_ + depth_ >= max_eager_depth ? objects_.waiting.push_back(&slot) : load_object(slot);
    }
    if (*slot.member->type.type != *member.type.type) fail_to_decode("one object is taken for two types");
    if (slot.is_made) return {slot.object, family.base_of(member, slot.object.get())};
    if (!family.is_base(member)) fail_to_decode("load_and_construct must construct before it loads a way back");
    return slot.object;
}

void Decoder::load_object(SharedSlot& slot) {
    const ObjectType& type = slot.member->type;
    const ByteReader outer = std::exchange(in_, ByteReader{slot.bytes.subspan(sizeof(std::uint32_t))});
    const int depth = std::exchange(depth_, 0);
    const int outer_limit = std::exchange(max_depth_, max_nesting);
    outer_depth_ += depth + 1;
    try {
        if (outer_depth_ > max_constructing_depth)
            fail_to_decode("a chain of objects with load_and_construct is too long; give them a default constructor");
        type.load != nullptr ? type.load(*this, slot.object.get()) : type.make_shared(*this, slot);
        in_.expect_end();
    } catch (...) {
        rethrow_in_object(*slot.member);
    }
    outer_depth_ -= depth + 1;
    max_depth_ = outer_limit;
    depth_ = depth;
    in_ = outer;
}

void Decoder::finish_objects() {
    if (in_.rest().data() != objects_.slots.front().bytes.data())
        fail_to_decode("the shared objects do not follow the root");
    while (!objects_.waiting.empty()) {
        for (SharedSlot* slot : std::exchange(objects_.waiting, {})) load_object(*slot);
    }
    for (const SharedSlot& slot : objects_.slots) {
        if (slot.member == nullptr) fail_to_decode("nothing points at one of the shared objects");
        if (slot.is_owned) continue;
        throw FieldError{'<' + slot.member->tagged.label + '>',
                         "a weak_ptr is to an object that no saved shared_ptr owns, so it would not survive loading"};
    }
    objects_.slots.clear();
}

/// What was loaded so far may hold cycles, or a chain that is too long to free by recursion.
LoadedObjects::~LoadedObjects() {
    for (const SharedSlot& slot : slots) {
        if (slot.is_made && slot.member->type.reset != nullptr) slot.member->type.reset(slot.object.get());
    }
}

}  // namespace detail

}  // namespace instep
