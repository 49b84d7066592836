# Third-party libraries: the installed copy where there is one, and otherwise a pinned download.
# A library is looked for only when a target uses it.

include(FetchContent)

# A header-only library.
#   PROBE    a file that shows it is installed, perhaps under the folder SUFFIX
#   HEADERS  its entries in an include folder
#   GITHUB   the repository and commit to download, whose include folder is FOLDER; or else a URL and its SHA256
macro(instep_headers name)
    set_property(GLOBAL PROPERTY INSTEP_HEADERS_${name} ${ARGN})
endmacro()

instep_headers(asio PROBE asio.hpp HEADERS asio.hpp asio DEFINES ASIO_NO_DEPRECATED
    GITHUB chriskohlhoff/asio 12e0ce9e0500bf0f247dbd1ae894272656456079 FOLDER asio/include) # 1.30.2
instep_headers(boost PROBE boost/beast.hpp HEADERS boost
    URL https://github.com/boostorg/boost/releases/download/boost-1.87.0/boost-1.87.0-b2-nodocs.tar.xz
    SHA256 3abd7a51118a5dd74673b25e0a3f0a4ab1752d8d618f4b8cea84a603aeecc680 DEFINES BOOST_ALL_NO_LIB)
instep_headers(catch2 PROBE catch2/catch.hpp HEADERS catch2
    GITHUB catchorg/Catch2 182c910b4b63ff587a3440e08f84f70497e49a81 FOLDER single_include) # 2.13.10
instep_headers(cereal PROBE cereal/cereal.hpp HEADERS cereal
    GITHUB USCiLab/cereal ebef1e929807629befafbb2918ea1a08c7194554 FOLDER include) # 1.3.2
instep_headers(cli11 PROBE CLI/CLI.hpp HEADERS CLI
    GITHUB CLIUtils/CLI11 4160d259d961cd393fd8d67590a8c7d210207348 FOLDER include) # 2.5.0
instep_headers(fmt PROBE fmt/format.h HEADERS fmt
    GITHUB fmtlib/fmt 123913715afeb8a437e6388b4473fcc4753e1c9a FOLDER include DEFINES FMT_HEADER_ONLY) # 11.1.4
instep_headers(json PROBE nlohmann/json.hpp HEADERS nlohmann
    GITHUB nlohmann/json 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03 FOLDER single_include) # 3.11.3
instep_headers(simde PROBE simde/x86/sse2.h HEADERS simde
    GITHUB simd-everywhere/simde 71fd833d9666141edcd1d3c109a80e228303d8d7) # 0.8.2
instep_headers(stb PROBE stb_image.h SUFFIX stb HEADERS stb_image.h stb_image_write.h stb_truetype.h stb_easy_font.h
    GITHUB nothings/stb 2c980bb59875b0d32144a71867fbdebb2f77cd20)
instep_headers(toml PROBE toml++/toml.h HEADERS toml++
    GITHUB marzer/tomlplusplus 30172438cee64926dc41fdd9c11fb3ba5b2ba9de FOLDER include) # 3.4.0
instep_headers(xxhash PROBE xxhash.h HEADERS xxhash.h
    GITHUB Cyan4973/xxHash bbb27a5efb85b92a0486cf361a8635715a53f6ba DEFINES XXH_INLINE_ALL=) # 0.8.2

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

macro(instep_download name repository commit out)
    instep_unpack(${name} https://github.com/${repository}/archive/${commit}.tar.gz ${out})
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
