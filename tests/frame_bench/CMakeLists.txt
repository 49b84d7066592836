if(WIN32 AND TARGET instep::window)
    instep_program(frame_bench SOURCES main_windows.cpp LINK instep::window)
    target_include_directories(frame_bench PRIVATE ${PROJECT_SOURCE_DIR}/client)
endif()
