#include <cstring>
#include <istream>
#include <ostream>
#include <vector>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/polymorphic.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <instep/sim/simulation.hpp>

#include "bench.hpp"

namespace instep {
namespace {

constexpr std::size_t count = 10'000;

struct Plain {
    std::int32_t x, y, dx, dy, health, kind, target, timer;

    static Plain random(Rng& rng) {
        const std::int32_t value = rng.between(0, 1'000'000);
        return {value, value + 1, value + 2, value + 3, value + 4, value + 5, value + 6, value + 7};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x), CEREAL_NVP(y), CEREAL_NVP(dx), CEREAL_NVP(dy), CEREAL_NVP(health), CEREAL_NVP(kind),
                CEREAL_NVP(target), CEREAL_NVP(timer));
    }
};

struct Padded {
    bool is_alive;
    std::int64_t id;
    std::uint8_t kind;
    Plain body;
    std::uint16_t ammunition;

    static Padded random(Rng& rng) {
        const bool is_alive = rng.chance(1, 2);
        return {is_alive, 1, 2, Plain::random(rng), 3};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(is_alive), CEREAL_NVP(id), CEREAL_NVP(kind), CEREAL_NVP(body), CEREAL_NVP(ammunition));
    }
};

struct Varied {
    Padded unit;
    std::string name;
    std::vector<std::int32_t> path;
    std::optional<std::int32_t> target;

    static Varied random(Rng& rng) {
        Varied varied{Padded::random(rng)};
        varied.name.resize(rng.below(24), 'n');
        varied.path.resize(rng.below(8));
        if (rng.chance(1, 2)) varied.target = 7;
        return varied;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(unit), CEREAL_NVP(name), CEREAL_NVP(path), CEREAL_NVP(target));
    }
};

struct Split {
    Padded unit;

    static Split random(Rng& rng) { return {Padded::random(rng)}; }
    void save(auto& archive) const { archive(CEREAL_NVP(unit), cereal::make_nvp("level", std::int32_t{3})); }
    void load(auto& archive) {
        std::int32_t level = 0;
        archive(unit, level);
    }
};

struct Object {
    virtual ~Object() = default;
    Plain body;

    void serialize(auto& archive) { archive(CEREAL_NVP(body)); }
};

struct Hunter : Object {
    std::weak_ptr<Object> target;

    void serialize(auto& archive) { archive(cereal::base_class<Object>(this), CEREAL_NVP(target)); }
};

template <template <class...> class Pointer>
struct Owner {
    Pointer<Object> object;

    static Owner random(Rng& rng) {
        Owner owner{rng.chance(1, 2) ? std::make_unique<Hunter>() : std::make_unique<Object>()};
        owner.object->body = Plain::random(rng);
        return owner;
    }
    void serialize(auto& archive) { archive(CEREAL_NVP(object)); }
};

/// cereal's quickest stream: memory that is there already.
struct MemoryBuffer : std::streambuf {
    explicit MemoryBuffer(std::vector<char>& memory) {
        setp(memory.data(), memory.data() + memory.size());
        setg(memory.data(), memory.data(), memory.data() + memory.size());
    }

    [[nodiscard]] std::size_t written() const { return static_cast<std::size_t>(pptr() - pbase()); }
};

/// The floor is a `memcpy` of as many bytes, and to save also the library's own hash of them.
template <class T>
void compare(const std::string& name, bench::Target against_cereal, bench::Target against_floor,
             bool has_load_target = true) {
    Rng rng{1};
    std::vector<T> state(count);
    std::ranges::generate(state, [&] { return T::random(rng); });
    Bytes snapshot = encode(state);
    auto restored = decode<std::vector<T>>(snapshot);
    Bytes copy = snapshot;
    std::vector<char> stream_memory(2 * snapshot.size());
    std::uint64_t hashes = 0;

    constexpr std::size_t repeats = 10;
    const auto repeating = [&](auto work) {
        return [&, work] {
            for (std::size_t repeat = 0; repeat < repeats; ++repeat) work();
            bench::keep(&hashes);
        };
    };
    const auto save = [&] {
        encode(state, snapshot);
        hashes += hash_bytes(snapshot);
    };
    const auto cereal_save = [&] {
        MemoryBuffer buffer{stream_memory};
        std::ostream stream{&buffer};
        cereal::PortableBinaryOutputArchive{stream}(state);
        hashes += hash_bytes(std::as_bytes(std::span{stream_memory}.first(buffer.written())));
    };
    const auto load = [&] { decode(snapshot, restored); };
    const auto cereal_load = [&] {
        MemoryBuffer buffer{stream_memory};
        std::istream stream{&buffer};
        cereal::PortableBinaryInputArchive{stream}(restored);
    };
    const auto floor_load = [&] {
        std::memcpy(copy.data(), snapshot.data(), snapshot.size());
        bench::keep(copy.data());
    };
    const auto floor_save = [&] {
        floor_load();
        hashes += hash_bytes(copy);
    };

    const auto saves = bench::time_each(repeats, repeating(save), repeating(cereal_save), repeating(floor_save));
    const auto loads = bench::time_each(repeats, repeating(load), repeating(cereal_load), repeating(floor_load));
    bench::report({"Snapshot and hash " + name, saves[0], "cereal portable, XXH3", saves[1], against_cereal});
    if (against_floor.most > 0)
        bench::report({"Snapshot and hash " + name, saves[0], "memcpy, XXH3", saves[2], against_floor});
    bench::report(
        {"Restore " + name, loads[0], "cereal portable", loads[1], has_load_target ? against_cereal : bench::Target{}});
    if (against_floor.most > 0) bench::report({"Restore " + name, loads[0], "memcpy", loads[2], against_floor});
}

void run() {
    compare<Plain>("10,000 plain structs", bench::times_faster(20), bench::within(1.5));
    compare<Padded>("10,000 nested, padded structs", bench::times_faster(4), {});
    compare<Varied>("10,000 variable-length structs", bench::times_faster(4), {});
    compare<Split>("10,000 structs with save and load", bench::times_faster(2), {}, false);
    compare<Owner<std::unique_ptr>>("10,000 polymorphic unique_ptr", bench::times_faster(2), {}, false);
    compare<Owner<std::shared_ptr>>("10,000 polymorphic shared_ptr", bench::times_faster(2), {}, false);
}

const bench::Suite suite{"snapshot", run};

}  // namespace
}  // namespace instep

CEREAL_REGISTER_TYPE_WITH_NAME(instep::Hunter, "Hunter")
