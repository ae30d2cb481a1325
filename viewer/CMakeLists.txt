# Embeds the viewer in tamis::io. Where it cannot be bundled the build goes on, and `tamis view` says why.

set(TAMIS_VIEWER_BUNDLE "" CACHE STRING "A ready viewer.js to embed, or OFF for no viewer; by default it is bundled")

set(ready "${TAMIS_VIEWER_BUNDLE}")
# A source archive may carry the bundle. A checkout never uses that copy, which could be older than its source.
if(ready STREQUAL "" AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/prebuilt/viewer.js AND NOT EXISTS ${PROJECT_SOURCE_DIR}/.git)
  set(ready ${CMAKE_CURRENT_SOURCE_DIR}/prebuilt/viewer.js)
endif()

if(ready STREQUAL "")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/*)
  list(APPEND inputs bundle.cmake package-lock.json)
elseif(ready)
  cmake_path(ABSOLUTE_PATH ready BASE_DIRECTORY ${CMAKE_SOURCE_DIR})
  if(NOT EXISTS ${ready})
    message(FATAL_ERROR "TAMIS_VIEWER_BUNDLE is ${ready}, which does not exist")
  endif()
  set(inputs ${ready})
else()
  set(inputs "")
endif()

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/bundle.cpp)
# Node may have been installed since the last try.
if(EXISTS ${CMAKE_CURRENT_BINARY_DIR}/failed)
  file(REMOVE ${embedded} ${CMAKE_CURRENT_BINARY_DIR}/failed)
endif()
file(CONFIGURE OUTPUT choice.txt CONTENT "${ready}")
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DREADY=${ready} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${CMAKE_CURRENT_BINARY_DIR}/choice.txt ${inputs}
  COMMENT "Bundling the viewer"
  VERBATIM)

add_library(tamis_viewer OBJECT ${embedded})
tamis_target_defaults(tamis_viewer)
target_include_directories(tamis_viewer PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(tamis_viewer PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_sources(tamis_io PRIVATE $<TARGET_OBJECTS:tamis_viewer>)
