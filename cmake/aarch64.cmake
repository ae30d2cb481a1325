# Cross-compiles for 64-bit Arm with Clang. scripts/check-aarch64 fills build/aarch64-system and uses this.
cmake_path(SET system NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64-system)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT ${system}/arm64)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=mold)
set(CMAKE_CROSSCOMPILING_EMULATOR ${system}/host/usr/bin/qemu-aarch64-static -L ${CMAKE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
