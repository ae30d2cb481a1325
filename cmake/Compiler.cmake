# How the project's own targets are compiled.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_program(TAMIS_CCACHE ccache)
  if(TAMIS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Every checkout shares the cache, so no object may depend on the checkout's folder, as __FILE__ would make it.
    # Only a debugger needs the folder; a sanitizer's report does without.
    set(ccache_settings CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
    if(TAMIS_SANITIZE)
      list(APPEND ccache_settings CCACHE_NOHASHDIR=1)
    endif()
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env ${ccache_settings} ${TAMIS_CCACHE})
    set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    if(NOT MSVC)
      add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
    endif()
  endif()
endif()

set(TAMIS_PLATFORM_OPTIONS "")
set(TAMIS_SIMD_OPTIONS "")
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC does not align Windows's stack for AVX, yet spills to it with aligned moves (GCC bug 54412).
  set(TAMIS_PLATFORM_OPTIONS -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  # It also keeps values in registers that its own copy of an inline function spares, though the linker may take
  # another file's copy. That gave wrong distances.
  list(APPEND TAMIS_PLATFORM_OPTIONS -fno-ipa-ra)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # GCC would copy and clear a struct of a few hundred bytes with `rep`, which is slower than the C library.
  set(TAMIS_PLATFORM_OPTIONS -mstringop-strategy=libcall)
  # It would also copy a wide vector in pieces of 16 bytes, which the CPU cannot read back at once.
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    set(TAMIS_SIMD_OPTIONS -mmove-max=512 -mstore-max=512)
  endif()
endif()

function(tamis_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise)
    return()
  endif()
  # Fused multiply-add would make results depend on the CPU.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    ${TAMIS_PLATFORM_OPTIONS} -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${TAMIS_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 reports these inside std::string and std::optional when it optimises (GCC bugs 105329 and 80635).
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized -Wno-psabi)
    if(CMAKE_UNITY_BUILD)
      # It takes a source file that a unity unit includes for a header.
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
    endif()
  else()
    # Clang reports libstdc++ 12's own use of get_temporary_buffer in std::stable_sort.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  if(TAMIS_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${TAMIS_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${TAMIS_SANITIZE})
    # Optimising instrumented code nearly triples its compile time, which the tests of files and commands never repay.
    if(TAMIS_BUILD_TESTS AND target MATCHES "^tamis_(io|cli|c|fuzz)$")
      target_compile_options(${target} PRIVATE -O0)
    endif()
  endif()
endfunction()

# Adds the .cpp files under each folder to a target. In a unity build a folder is one unit, except for *_simd.cpp:
# Highway includes such a file once for each instruction set.
function(tamis_add_folders target)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    set(kernels ${sources})
    list(FILTER kernels INCLUDE REGEX "_simd\\.cpp$")
    set_property(SOURCE ${kernels} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS ${TAMIS_SIMD_OPTIONS})
    list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH parent)
      cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${parent} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
