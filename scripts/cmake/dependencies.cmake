# Third-party libraries: the installed copy where there is one, and otherwise a pinned download.
# A library is looked for only when a target uses it.

include(FetchContent)

# A header-only library.
#   PROBE    a file that shows it is installed, perhaps under the folder SUFFIX
#   HEADERS  its entries in an include folder
#   GITHUB   the repository and commit to download, whose include folder is FOLDER
#   PACKAGES what systems call its package, for finding its licence
macro(instep_headers name)
    set_property(GLOBAL PROPERTY INSTEP_HEADERS_${name} ${ARGN})
endmacro()

instep_headers(asio PROBE asio.hpp HEADERS asio.hpp asio DEFINES ASIO_NO_DEPRECATED
    PACKAGES libasio-dev asio-devel
    GITHUB chriskohlhoff/asio b06b5eaf695e255bf3e3807a5596118615c76da6 FOLDER include) # 1.40.0
instep_headers(catch2 PROBE catch2/catch.hpp HEADERS catch2)
instep_headers(cereal PROBE cereal/cereal.hpp HEADERS cereal
    PACKAGES libcereal-dev cereal-devel
    GITHUB USCiLab/cereal ebef1e929807629befafbb2918ea1a08c7194554 FOLDER include) # 1.3.2
instep_headers(cli11 PROBE CLI/CLI.hpp HEADERS CLI
    PACKAGES libcli11-dev cli11-devel
    GITHUB CLIUtils/CLI11 cbd58a3696887b34c70949aef21a71735a0c2ad5 FOLDER include) # 2.7.2
instep_headers(fmt PROBE fmt/format.h HEADERS fmt
    PACKAGES libfmt-dev
    GITHUB fmtlib/fmt 208219daff58f2a7438f6931cc2ddc358acf33ef FOLDER include DEFINES FMT_HEADER_ONLY) # 12.2.1
instep_headers(json PROBE nlohmann/json.hpp HEADERS nlohmann
    PACKAGES nlohmann-json3-dev nlohmann-json json-devel
    GITHUB nlohmann/json 55f93686c01528224f448c19128836e7df245f72 FOLDER single_include) # 3.12.0
instep_headers(simde PROBE simde/x86/sse2.h HEADERS simde
    PACKAGES libsimde-dev simde-devel
    GITHUB simd-everywhere/simde 2a00b791016f71a2f49e2a51553e53987ad28a58) # 0.8.4
instep_headers(stb PROBE stb_image.h SUFFIX stb HEADERS stb_image.h stb_image_write.h stb_truetype.h stb_easy_font.h
    PACKAGES libstb-dev stb-devel
    GITHUB nothings/stb 2c980bb59875b0d32144a71867fbdebb2f77cd20)
instep_headers(toml PROBE toml++/toml.h HEADERS toml++
    PACKAGES libtomlplusplus-dev tomlplusplus
    GITHUB marzer/tomlplusplus 30172438cee64926dc41fdd9c11fb3ba5b2ba9de FOLDER include) # 3.4.0
instep_headers(utf8 PROBE utf8/checked.h SUFFIX utf8cpp HEADERS utf8.h utf8 DEFINES UTF_CPP_CPLUSPLUS=202002L
    PACKAGES libutfcpp-dev utf8cpp utf8cpp-devel
    GITHUB nemtrif/utfcpp 7cfa8e2da3fe70422d36b939ff857c24f781d6d7 FOLDER source) # 5.0.2
instep_headers(xxhash PROBE xxhash.h HEADERS xxhash.h
    PACKAGES libxxhash-dev xxhash-libs
    GITHUB Cyan4973/xxHash c87183a77d67f7d37e3d2d1b7eaac5e7c695e4f0 DEFINES XXH_INLINE_ALL=) # 0.8.4

# Looks for the licence of a library whose files are in `folder`, and lists it in the property INSTEP_NOTICE_<name>.
# More arguments are other names of its package.
function(instep_find_notice name folder)
    set(places ${folder}/LICENSE* ${folder}/COPYING*) # A download
    foreach(package ${ARGN} ${name})
        list(APPEND places
            /usr/share/doc/${package}/copyright # Debian
            /usr/share/licenses/${package}/* # Fedora, Arch and Alpine
            ${folder}/../opt/${package}/LICENSE* # Homebrew
            ${folder}/../share/${package}/copyright) # vcpkg
    endforeach()
    file(GLOB notices LIST_DIRECTORIES false ${places})
    set_property(GLOBAL APPEND PROPERTY INSTEP_DEPENDENCIES ${name})
    set_property(GLOBAL PROPERTY INSTEP_NOTICE_${name} ${notices})
endfunction()

# Unpacks a commit from GitHub without running its CMake files, and sets `out` to its folder.
function(instep_download name repository commit out)
    message(STATUS "${name} is not installed: downloading ${repository}")
    FetchContent_Declare(instep_${name}
        URL https://github.com/${repository}/archive/${commit}.tar.gz SOURCE_SUBDIR no-cmake-here)
    FetchContent_MakeAvailable(instep_${name})
    set(${out} ${instep_${name}_SOURCE_DIR} PARENT_SCOPE)
    instep_find_notice(${name} ${instep_${name}_SOURCE_DIR})
endfunction()

function(instep_find_headers name)
    get_property(row GLOBAL PROPERTY INSTEP_HEADERS_${name})
    if(NOT row)
        message(FATAL_ERROR "${name} is not listed in ${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    endif()
    cmake_parse_arguments(arg "" "PROBE;SUFFIX;FOLDER" "HEADERS;GITHUB;DEFINES;PACKAGES" ${row})
    find_path(INSTEP_${name}_INCLUDE_DIR ${arg_PROBE}
        PATHS /usr/include PATH_SUFFIXES ${arg_SUFFIX} NO_CMAKE_FIND_ROOT_PATH)
    set(folder ${INSTEP_${name}_INCLUDE_DIR})
    if(folder)
        instep_find_notice(${name} ${folder} ${arg_PACKAGES})
    endif()
    if(NOT folder)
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
# programs run with nothing else installed. More arguments are names of its package.
function(instep_link_installed target library header found)
    find_path(INSTEP_${library}_INCLUDE_DIR ${header})
    find_library(INSTEP_${library}_LIBRARY NAMES lib${library}.a ${library})
    set(${found} FALSE PARENT_SCOPE)
    if(INSTEP_${library}_INCLUDE_DIR AND INSTEP_${library}_LIBRARY)
        target_include_directories(${target} SYSTEM PRIVATE ${INSTEP_${library}_INCLUDE_DIR})
        target_link_libraries(${target} PRIVATE
            $<BUILD_INTERFACE:${INSTEP_${library}_LIBRARY}> $<INSTALL_INTERFACE:${library}>)
        instep_find_notice(lib${library} ${INSTEP_${library}_INCLUDE_DIR} ${ARGN})
        set(${found} TRUE PARENT_SCOPE)
    endif()
endfunction()

# Compiles some files of a C library's folder into `target`.
function(instep_add_c_library target headers folder)
    list(TRANSFORM ARGN PREPEND ${folder}/)
    target_sources(${target} PRIVATE ${ARGN})
    instep_source_options(-w ${ARGN})
    target_include_directories(${target} SYSTEM PRIVATE ${headers})
endfunction()
