# The targets peer::jolt, peer::embree, peer::bullet, peer::coal and peer::fcl.
#
# The conda environment is kept off CMAKE_PREFIX_PATH, where its copies of Qhull and oneTBB would replace those that
# Tamis is built with.

set(TAMIS_PEERS ${PROJECT_SOURCE_DIR}/build/peers CACHE PATH "The conda environment of bench/peers.txt")
if(NOT EXISTS ${TAMIS_PEERS}/include/Jolt/Jolt.h)
  message(FATAL_ERROR "The benchmarks' peers are not in ${TAMIS_PEERS}. Install them with\n  bench/run\n")
endif()

tamis_require(Eigen3 libeigen3-dev eigen)
tamis_require(fcl libfcl-dev fcl)
set(TAMIS_FCL_VERSION ${fcl_VERSION} CACHE INTERNAL "For the report")

function(tamis_conda_peer name include_folder)
  add_library(peer::${name} INTERFACE IMPORTED)
  target_include_directories(peer::${name} INTERFACE ${TAMIS_PEERS}/${include_folder})
  target_link_options(peer::${name} INTERFACE -L${TAMIS_PEERS}/lib LINKER:-rpath,${TAMIS_PEERS}/lib)
  target_link_libraries(peer::${name} INTERFACE ${ARGN})
endfunction()

# Embree needs the environment's oneTBB, which may be newer than the system's.
tamis_conda_peer(embree include embree4)
target_link_options(peer::embree INTERFACE LINKER:--no-as-needed ${TAMIS_PEERS}/lib/libtbb.so.12)

tamis_conda_peer(bullet include/bullet BulletCollision LinearMath)

# Coal and FCL bring different versions of OctoMap: keep them in different programs.
tamis_conda_peer(coal include coal Eigen3::Eigen)
target_compile_definitions(peer::coal INTERFACE COAL_DISABLE_HPP_FCL_WARNINGS)

# These must be what the package was built with: JPH::RegisterTypes() checks.
tamis_conda_peer(jolt include Jolt)
target_compile_definitions(peer::jolt INTERFACE JPH_SHARED_LIBRARY JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM
  JPH_NO_DEBUG)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(TAMIS_JOLT_OPTIONS -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c)
endif()

add_library(peer::fcl INTERFACE IMPORTED)
target_link_libraries(peer::fcl INTERFACE fcl)
