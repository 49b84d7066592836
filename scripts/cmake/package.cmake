# What `cmake --install` installs, and CPack packs. Components: `programs` and `development`.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/instep)

get_property(libraries GLOBAL PROPERTY INSTEP_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX arena)
foreach(library IN LISTS libraries)
    get_target_property(folder ${library} SOURCE_DIR)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE COMPONENT development)
endforeach()

# A game's `serialize` needs cereal's headers. They come along, so that a user installs nothing else.
set(bundled ${CMAKE_INSTALL_INCLUDEDIR}/instep/bundled)
get_target_property(cereal_parent instep_dependency::cereal INTERFACE_INCLUDE_DIRECTORIES)
file(REAL_PATH ${cereal_parent}/cereal cereal)
install(DIRECTORY ${cereal} DESTINATION ${bundled} COMPONENT development)
target_include_directories(instep_sim INTERFACE $<INSTALL_INTERFACE:${bundled}>)

install(TARGETS ${libraries} EXPORT instep-targets COMPONENT development)
install(EXPORT instep-targets NAMESPACE instep:: DESTINATION ${package_dir} COMPONENT development)

write_basic_package_version_file(instep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/instep-config.cmake ${PROJECT_BINARY_DIR}/instep-config-version.cmake
    DESTINATION ${package_dir} COMPONENT development)

if(NOT INSTEP_BUILD_PROGRAMS)
    return()
endif()

add_custom_target(instep-packaged DEPENDS ${libraries} COMMENT "Built all that a package holds")
foreach(program instep-server instep-client instep-desync)
    if(TARGET ${program})
        install(TARGETS ${program} COMPONENT programs)
        add_dependencies(instep-packaged ${program})
    endif()
endforeach()
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT programs OPTIONAL)
install(DIRECTORY docs examples TYPE DOC COMPONENT programs OPTIONAL PATTERN build EXCLUDE)

# The programs contain these libraries, whose licences ask to travel with them. Debian keeps each one's notice here.
foreach(package libasio-dev libcereal-dev libcli11-dev libfmt-dev libsodium-dev libstb-dev
        libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev libboost-dev libsimde-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt
        COMPONENT programs OPTIONAL)
endforeach()

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR Instep)
set(CPACK_PACKAGE_CONTACT "The Instep authors")
set(CPACK_PACKAGE_DESCRIPTION "A dedicated server and its clients on the same tick, with the same state, bit for bit.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsdl2-2.0-0, libfontconfig1, fonts-dejavu-core, libsodium-dev, zlib1g-dev")
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
    set(CPACK_GENERATOR TGZ DEB)
else()
    set(CPACK_GENERATOR TGZ)
endif()
include(CPack)
