# Each public header compiles alone, without exceptions or RTTI. Building this is the test.
if(TAMIS_SANITIZE OR MSVC)
  return()
endif()

add_library(header_tests OBJECT)
tamis_target_defaults(header_tests)
set_target_properties(header_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_include_directories(header_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(header_tests PRIVATE -O0 -fno-exceptions -fno-rtti -Wpedantic)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(header_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
