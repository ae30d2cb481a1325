tamis_add_tests(page tamis::cli)

# With nothing on PATH, bundling must still succeed, and leave the reason for `tamis view` to give.
add_test(NAME Page.BuildsWithoutNode
  COMMAND ${CMAKE_COMMAND} -E env PATH= ${CMAKE_COMMAND} -DREADY= -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}
          -P ${PROJECT_SOURCE_DIR}/viewer/embed.cmake)
set_tests_properties(Page.BuildsWithoutNode PROPERTIES
  PASS_REGULAR_EXPRESSION "without the viewer: Node.js and npm were not found" FAIL_REGULAR_EXPRESSION "CMake Error")
