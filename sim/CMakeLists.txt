instep_library(sim USES xxhash)
instep_use(instep_sim PUBLIC cereal)

# Not for Windows, where GCC misaligns AVX registers on the stack, nor for macOS, whose builds may hold two architectures.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_source_files_properties(src/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
    set_source_files_properties(src/bytes.cpp PROPERTIES COMPILE_DEFINITIONS INSTEP_HASH_AVX2)
endif()

if(INSTEP_BUILD_PROGRAMS)
    instep_add_subfolders()
endif()
