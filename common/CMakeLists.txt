instep_library(protocol FOLDERS src/protocol PUBLIC instep::sim INTERNALS sim USES fmt json utf8)
instep_forbid_io(instep_protocol)

find_package(Threads REQUIRED)
instep_library(common FOLDERS src/net src/os src/replay PUBLIC instep::protocol PRIVATE Threads::Threads INTERNALS sim
    USES asio cli11 fmt json)
if(WIN32)
    target_link_libraries(instep_common PRIVATE advapi32 mswsock shell32 user32 winmm ws2_32)
endif()

instep_link_installed(instep_protocol z zlib.h found zlib1g-dev zlib)
if(NOT found)
    instep_download(zlib madler/zlib 99623ef7097352da7993ba614161fd6a311e046e zlib) # 1.4
    instep_add_c_library(instep_protocol ${zlib} ${zlib}
        adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
    target_compile_definitions(instep_protocol PRIVATE Z_PREFIX) # A game may link a zlib of its own.
endif()

instep_link_installed(instep_protocol sodium sodium.h found libsodium-dev libsodium)
if(NOT found AND WIN32)
    include(${PROJECT_SOURCE_DIR}/scripts/cmake/sodium.cmake)
elseif(NOT found)
    message(FATAL_ERROR "Instep needs libsodium: install libsodium-dev, libsodium-devel or libsodium")
endif()

set_source_files_properties(src/protocol/version.cpp PROPERTIES COMPILE_DEFINITIONS "INSTEP_VERSION=\"${PROJECT_VERSION}\"")
