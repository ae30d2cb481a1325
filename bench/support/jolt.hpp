#pragma once

// Include this before any other header of Jolt's, in a file with "jolt" in its name.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

namespace tamis::bench {

/// Call before making any Jolt object.
inline void start_jolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
}

}  // namespace tamis::bench
