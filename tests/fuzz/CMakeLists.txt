tamis_add_tests(fuzz tamis::io)
tamis_add_folders(fuzz_tests ${PROJECT_SOURCE_DIR}/fuzz/targets)
target_include_directories(fuzz_tests PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
