if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "The fuzzer needs Clang; fuzz/run builds it with that.")
endif()

add_executable(tamis_fuzz main.cpp)
tamis_target_defaults(tamis_fuzz)
tamis_add_folders(tamis_fuzz targets)
target_include_directories(tamis_fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tamis_fuzz PRIVATE tamis::io fmt::fmt)
target_link_options(tamis_fuzz PRIVATE -fsanitize=fuzzer)

# Given files, libFuzzer runs each once, and needs no coverage for that.
if(TAMIS_BUILD_TESTS)
  file(GLOB corpora CONFIGURE_DEPENDS corpus/*)
  foreach(corpus IN LISTS corpora)
    cmake_path(GET corpus FILENAME name)
    file(GLOB inputs CONFIGURE_DEPENDS ${corpus}/*)
    add_test(NAME fuzz.libfuzzer.${name} COMMAND tamis_fuzz ${inputs})
    set_tests_properties(fuzz.libfuzzer.${name} PROPERTIES LABELS fuzz
      ENVIRONMENT "TAMIS_FUZZ_TARGET=${name};TAMIS_FUZZ_FOLDER=${CMAKE_CURRENT_BINARY_DIR}/files/${name}")
  endforeach()
endif()
