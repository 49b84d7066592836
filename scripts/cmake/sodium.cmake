# Compiles libsodium into instep_protocol, for Windows, where it is seldom installed. libsodium has no CMake build, and
# these are the settings that its portable code needs.

instep_download(sodium jedisct1/libsodium b31e16007ab367999aa20228e6e47bb069dd0693 source) # 1.0.23

set(headers ${instep_BINARY_DIR}/headers/sodium)
file(COPY ${source}/src/libsodium/include/ DESTINATION ${headers})
file(COPY ${source}/builds/msvc/version.h DESTINATION ${headers}/sodium)

file(GLOB_RECURSE files RELATIVE ${source} ${source}/src/libsodium/*.c)
instep_add_c_library(instep_protocol ${headers} ${source} ${files})
list(TRANSFORM files PREPEND ${source}/)
set(definitions SODIUM_STATIC CONFIGURED=1 NATIVE_LITTLE_ENDIAN)
if(MINGW AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    list(APPEND definitions HAVE_TI_MODE)
endif()
set_source_files_properties(${files} PROPERTIES INCLUDE_DIRECTORIES ${headers}/sodium COMPILE_DEFINITIONS "${definitions}")
set_source_files_properties(src/protocol/crypto.cpp PROPERTIES COMPILE_DEFINITIONS SODIUM_STATIC)
target_link_libraries(instep_protocol PRIVATE advapi32)
