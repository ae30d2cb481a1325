cmake_minimum_required(VERSION 3.22)
project(tamis VERSION 0.1.0 DESCRIPTION "Filter-first collision detection" LANGUAGES CXX)

option(TAMIS_BUILD_IO "Build tamis::io, the file readers and writers" ON)
option(TAMIS_BUILD_CLI "Build the tamis program" ${PROJECT_IS_TOP_LEVEL})
option(TAMIS_BUILD_TESTS "Build the tests" OFF)
option(TAMIS_WERROR "Treat compiler warnings as errors" OFF)
set(TAMIS_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(TAMIS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
