# Each NAME.cpp here is a program, example_NAME, and a test that it runs from the repository's root.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  tamis_target_defaults(example_${name})
  target_link_libraries(example_${name} PRIVATE tamis::io)
  add_test(NAME examples.${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
