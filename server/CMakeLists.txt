instep_library(server FOLDERS src/* PUBLIC instep::common INTERNALS sim common USES cli11 fmt json toml)

# Debian 12 has llhttp only as C sources, in the package node-llhttp.
instep_link_installed(instep_server llhttp llhttp.h found libllhttp-dev)
if(NOT found)
    find_path(INSTEP_llhttp_SOURCE_DIR llhttp.c PATHS /usr/share/llhttp NO_CMAKE_FIND_ROOT_PATH)
    if(INSTEP_llhttp_SOURCE_DIR)
        set(sources ${INSTEP_llhttp_SOURCE_DIR})
        set(headers ${sources}/../include/llhttp)
        instep_find_notice(llhttp ${sources} node-llhttp)
    else()
        instep_download(llhttp nodejs/llhttp ef74aca5c673d6f682214a63ec9f5d23aff977f4 llhttp) # 9.5.0
        set(sources ${llhttp}/src)
        set(headers ${llhttp}/include)
    endif()
    instep_add_c_library(instep_server ${headers} ${sources} api.c http.c llhttp.c)
endif()
