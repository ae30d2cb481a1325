#pragma once

#include <cstddef>

#include "tamis/core/error.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::test {

/// How often `work` asks whether to stop.
template <class Work>
std::size_t count_polls(const Work& work) {
  std::size_t polls = 0;
  const InterruptScope counting([&polls] { return ++polls == 0; });
  work();
  return polls;
}

/// Runs `work`, and interrupts it when it asks for the `poll`-th time, from 1. Returns whether that stopped it.
template <class Work>
bool stops_at(std::size_t poll, const Work& work) {
  std::size_t polls = 0;
  const InterruptScope stopping([&] { return ++polls >= poll; });
  try {
    work();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::interrupted) throw;
    return true;
  }
  return false;
}

}  // namespace tamis::test
