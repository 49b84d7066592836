find_package(Threads REQUIRED)
instep_library(common PUBLIC instep::sim PRIVATE Threads::Threads USES asio cli11 fmt json)

instep_link_installed(instep_common z zlib.h found)
if(NOT found)
    instep_download(zlib madler/zlib 51b7f2abdade71cd9bb0e7a373ef2610ec6f9daf zlib) # 1.3.1
    set(sources adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
    list(TRANSFORM sources PREPEND ${zlib}/)
    target_sources(instep_common PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -w)
    target_include_directories(instep_common SYSTEM PRIVATE ${zlib})
    target_compile_definitions(instep_common PRIVATE Z_PREFIX) # A game may link a zlib of its own.
endif()

if(WIN32)
    target_link_libraries(instep_common PRIVATE bcrypt mswsock shell32 winmm ws2_32)
elseif(NOT APPLE)
    instep_link_installed(instep_common sodium sodium.h found)
    if(NOT found)
        message(FATAL_ERROR "Instep needs libsodium: install libsodium-dev or libsodium-devel")
    endif()
endif()

string(REGEX MATCH "^[0-9]+" compiler_version "${CMAKE_CXX_COMPILER_VERSION}")
string(REPLACE GNU gcc compiler ${CMAKE_CXX_COMPILER_ID})
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}, ${compiler} ${compiler_version}" build)
set_source_files_properties(src/build.cpp PROPERTIES
    COMPILE_DEFINITIONS "INSTEP_VERSION=\"${PROJECT_VERSION}\";INSTEP_BUILD=\"${build}\"")
