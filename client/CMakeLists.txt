instep_library(session FOLDERS src/session PUBLIC instep::protocol INTERNALS sim common)
instep_forbid_io(instep_session)

instep_library(client FOLDERS src/connect src/keys PUBLIC instep::session instep::common INTERNALS sim common)

add_subdirectory(offline)
add_subdirectory(window)
if(TARGET instep::window)
    add_subdirectory(app)
endif()
