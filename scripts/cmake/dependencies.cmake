# Third-party libraries: the installed copy where there is one, and otherwise a pinned download.
# A library is looked for only when a target uses it.

include(FetchContent)

# A header-only library.
#   PROBE    a file that shows it is installed, perhaps under the folder SUFFIX
#   HEADERS  its entries in an include folder
#   GITHUB   the repository and revision to download, whose include folder is FOLDER; or else a URL and its SHA256
macro(instep_headers name)
    set_property(GLOBAL PROPERTY INSTEP_HEADERS_${name} ${ARGN})
endmacro()

instep_headers(asio PROBE asio.hpp HEADERS asio.hpp asio
    GITHUB chriskohlhoff/asio asio-1-30-2 FOLDER asio/include DEFINES ASIO_NO_DEPRECATED)
instep_headers(boost PROBE boost/beast.hpp HEADERS boost
    URL https://github.com/boostorg/boost/releases/download/boost-1.87.0/boost-1.87.0-b2-nodocs.tar.xz
    SHA256 3abd7a51118a5dd74673b25e0a3f0a4ab1752d8d618f4b8cea84a603aeecc680 DEFINES BOOST_ALL_NO_LIB)
instep_headers(catch2 PROBE catch2/catch.hpp HEADERS catch2
    GITHUB catchorg/Catch2 v2.13.10 FOLDER single_include)
instep_headers(cereal PROBE cereal/cereal.hpp HEADERS cereal
    GITHUB USCiLab/cereal v1.3.2 FOLDER include)
instep_headers(cli11 PROBE CLI/CLI.hpp HEADERS CLI
    GITHUB CLIUtils/CLI11 v2.5.0 FOLDER include)
instep_headers(fmt PROBE fmt/format.h HEADERS fmt
    GITHUB fmtlib/fmt 11.1.4 FOLDER include DEFINES FMT_HEADER_ONLY)
instep_headers(json PROBE nlohmann/json.hpp HEADERS nlohmann
    GITHUB nlohmann/json v3.12.0 FOLDER single_include)
instep_headers(simde PROBE simde/x86/sse2.h HEADERS simde
    GITHUB simd-everywhere/simde v0.8.2)
instep_headers(stb PROBE stb_image.h SUFFIX stb HEADERS stb_image.h stb_image_write.h stb_truetype.h stb_easy_font.h
    GITHUB nothings/stb 2c980bb59875b0d32144a71867fbdebb2f77cd20)
instep_headers(toml PROBE toml++/toml.h HEADERS toml++
    GITHUB marzer/tomlplusplus v3.4.0 FOLDER include)
instep_headers(xxhash PROBE xxhash.h HEADERS xxhash.h
    GITHUB Cyan4973/xxHash v0.8.2 DEFINES XXH_INLINE_ALL=)

# Unpacks an archive without running its CMake files, and sets `out` to its folder. More arguments go to FetchContent.
function(instep_unpack name url out)
    message(STATUS "${name} is not installed: downloading ${url}")
    if(POLICY CMP0135)
        cmake_policy(SET CMP0135 NEW)
    endif()
    FetchContent_Declare(instep_${name} URL ${url} ${ARGN} SOURCE_SUBDIR no-cmake-here)
    FetchContent_MakeAvailable(instep_${name})
    set(${out} ${instep_${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

macro(instep_download name repository revision out)
    instep_unpack(${name} https://github.com/${repository}/archive/${revision}.tar.gz ${out})
endmacro()

function(instep_find_headers name)
    get_property(row GLOBAL PROPERTY INSTEP_HEADERS_${name})
    if(NOT row)
        message(FATAL_ERROR "${name} is not listed in ${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    endif()
    cmake_parse_arguments(arg "" "PROBE;SUFFIX;FOLDER;URL;SHA256" "HEADERS;GITHUB;DEFINES" ${row})
    find_path(INSTEP_${name}_INCLUDE_DIR ${arg_PROBE}
        PATHS /usr/include PATH_SUFFIXES ${arg_SUFFIX} NO_CMAKE_FIND_ROOT_PATH)
    set(folder ${INSTEP_${name}_INCLUDE_DIR})
    if(NOT folder AND arg_URL)
        instep_unpack(${name} ${arg_URL} folder URL_HASH SHA256=${arg_SHA256})
    elseif(NOT folder)
        instep_download(${name} ${arg_GITHUB} source)
        set(folder ${source}/${arg_FOLDER})
    elseif(CMAKE_CROSSCOMPILING)
        # The host's include folder also holds the host's C library, so a cross compiler gets links to just these.
        set(links ${instep_BINARY_DIR}/headers/${name})
        file(MAKE_DIRECTORY ${links})
        foreach(header IN LISTS arg_HEADERS)
            file(CREATE_LINK ${folder}/${header} ${links}/${header} SYMBOLIC)
        endforeach()
        set(folder ${links})
    endif()
    add_library(instep_dependency::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(instep_dependency::${name} INTERFACE ${folder})
    target_compile_definitions(instep_dependency::${name} INTERFACE ${arg_DEFINES})
endfunction()

# Lets `target` use a header-only library. The installed package does not mention it.
function(instep_use target scope name)
    if(NOT TARGET instep_dependency::${name})
        instep_find_headers(${name})
    endif()
    target_link_libraries(${target} ${scope} $<BUILD_INTERFACE:instep_dependency::${name}>)
endfunction()

# Links `target` to a compiled library if it is installed, and sets `found`. A static copy is preferred, so that the
# programs run with nothing else installed.
function(instep_link_installed target library header found)
    find_path(INSTEP_${library}_INCLUDE_DIR ${header})
    find_library(INSTEP_${library}_LIBRARY NAMES lib${library}.a ${library})
    set(${found} FALSE PARENT_SCOPE)
    if(INSTEP_${library}_INCLUDE_DIR AND INSTEP_${library}_LIBRARY)
        target_include_directories(${target} SYSTEM PRIVATE ${INSTEP_${library}_INCLUDE_DIR})
        target_link_libraries(${target} PRIVATE
            $<BUILD_INTERFACE:${INSTEP_${library}_LIBRARY}> $<INSTALL_INTERFACE:${library}>)
        set(${found} TRUE PARENT_SCOPE)
    endif()
endfunction()
