if(NOT TARGET instep::window)
    return()
endif()

instep_test(LINK instep::window)
target_include_directories(window_tests PRIVATE ${PROJECT_SOURCE_DIR}/client)
target_include_directories(window_tests SYSTEM PRIVATE $<TARGET_PROPERTY:instep_window,SDL_HEADERS>)
