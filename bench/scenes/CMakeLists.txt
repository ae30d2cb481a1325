# Moving boxes and shapes, with their references and Tamis's side: shared by pairs/, world/ and memory/.
add_library(bench_scenes STATIC)
tamis_target_defaults(bench_scenes)
tamis_add_folders(bench_scenes ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(bench_scenes PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bench_scenes PUBLIC tamis::tamis)
