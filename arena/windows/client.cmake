# instep-client.exe opens no console, so a shell does not wait for it. instep-client.com is the same program for a
# console, and is the one that a shell picks for the bare name.

enable_language(RC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/client.rc.in client.rc @ONLY)

instep_program(instep-client-console SOURCES client.cpp LINK instep::app instep::arena_view)
set_target_properties(instep-client-console PROPERTIES
    OUTPUT_NAME instep-client SUFFIX .com PDB_NAME instep-client-console ARCHIVE_OUTPUT_NAME instep-client-console)
set_target_properties(instep-client PROPERTIES WIN32_EXECUTABLE ON)
target_sources(instep-client PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/client.rc)
target_sources(instep-client-console PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/client.rc)

if(MSVC)
    target_link_options(instep-client PRIVATE /ENTRY:mainCRTStartup /MANIFEST:NO)
    target_link_options(instep-client-console PRIVATE /MANIFEST:NO /INCREMENTAL:NO)
endif()
