instep_test(LINK instep::desync instep::offline)
target_include_directories(host_tests PRIVATE ${PROJECT_SOURCE_DIR}/server/src)
