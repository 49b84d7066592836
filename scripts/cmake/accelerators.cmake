# Uses ccache and mold where they are installed. Neither changes what is built.

find_program(INSTEP_CCACHE ccache)
if(INSTEP_CCACHE AND NOT MSVC AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base folder, checkouts at different paths share their results.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${INSTEP_CCACHE})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold INSTEP_HAS_MOLD)
    if(INSTEP_HAS_MOLD)
        add_link_options(-fuse-ld=mold)
    endif()
endif()
