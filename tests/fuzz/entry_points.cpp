#include "fuzzer.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.

/// If the last argument is a folder, it is the corpus, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    const std::filesystem::path corpus = (*argv)[*argc - 1];
    if (!std::filesystem::is_directory(corpus)) return 0;
    int number = 0;
    for (const instep::Bytes& seed : instep::fuzz::seeds()) {
        instep::fuzz::write_file(corpus / ("seed-" + std::to_string(++number)), seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    instep::fuzz::consume(std::as_bytes(std::span{data, size}));
    return 0;
}

// NOLINTEND(readability-identifier-naming)
