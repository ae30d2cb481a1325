#pragma once

// Runs a test body as other machines would: on each SIMD target, and on threads.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <thread>
#include <vector>

#include "tamis/core/executor.hpp"

namespace tamis::test {

template <class Body>
void for_each_simd_target(const Body& body) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Plain threads, which ThreadSanitizer can follow; it sees false races inside oneTBB.
inline Executor plain_threads(unsigned threads) {
  return {threads, [](unsigned count, FunctionRef<void(unsigned)> job) {
            std::vector<std::thread> running;
            running.reserve(count);
            for (unsigned worker = 0; worker < count; ++worker) running.emplace_back([job, worker] { job(worker); });
            for (std::thread& thread : running) thread.join();
          }};
}

}  // namespace tamis::test
