tamis_require(benchmark libbenchmark-dev benchmark)
include(peers.cmake)

add_library(bench_support OBJECT)
tamis_target_defaults(bench_support)
tamis_add_folders(bench_support support)
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_support PUBLIC tamis::tamis fmt::fmt benchmark::benchmark)

add_custom_target(benchmarks)
if(TARGET tamis_python)
  add_dependencies(benchmarks tamis_python)
endif()

# One program a folder: bench/pairs becomes pairs_bench. Further arguments are libraries to link, such as peer::jolt.
# Only files with "jolt" in their names get Jolt's instruction set, so that Tamis's side is built as users build it.
function(tamis_add_bench area)
  add_executable(${area}_bench)
  tamis_target_defaults(${area}_bench)
  tamis_add_folders(${area}_bench ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${area}_bench PRIVATE bench_support ${ARGN})
  file(GLOB jolt_sources CONFIGURE_DEPENDS *jolt*.cpp)
  set_source_files_properties(${jolt_sources} PROPERTIES COMPILE_OPTIONS "${TAMIS_JOLT_OPTIONS}")
  add_dependencies(benchmarks ${area}_bench)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
