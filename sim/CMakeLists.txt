instep_library(sim FOLDERS src/* USES xxhash)
instep_use(instep_sim PUBLIC cereal)

# Not for Windows, where GCC misaligns AVX registers on the stack, nor for macOS, whose builds may hold two architectures.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    instep_source_options(-mavx2 src/state/hash_avx2.cpp)
    set_source_files_properties(src/state/bytes.cpp PROPERTIES COMPILE_DEFINITIONS INSTEP_HASH_AVX2)
endif()

# In C++23, MinGW's GCC 12 emits type_info::operator== wherever it is not inlined, and its static library has a copy too.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_link_options(instep_sim INTERFACE LINKER:--allow-multiple-definition)
endif()
