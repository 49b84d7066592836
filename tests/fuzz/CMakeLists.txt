# Each <name>_fuzzer.cpp is a libFuzzer program. The `fuzz` preset instruments the libraries for them.
if(NOT INSTEP_FUZZ)
    return()
endif()

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    instep_program(${name} SOURCES ${source} entry_points.cpp LINK instep::server instep::client instep::arena)
    target_include_directories(${name} PRIVATE ..)
    instep_use_internals(${name} sim common server)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
endforeach()

add_library(null_cipher OBJECT null_cipher.cpp)
instep_configure(null_cipher)
instep_use_internals(null_cipher common)
target_link_libraries(null_cipher PRIVATE instep::protocol)
target_link_options(null_cipher INTERFACE
    LINKER:--wrap=crypto_aead_chacha20poly1305_ietf_encrypt,--wrap=crypto_aead_chacha20poly1305_ietf_decrypt)
target_link_libraries(server_fuzzer PRIVATE null_cipher)
target_link_libraries(client_fuzzer PRIVATE null_cipher)
