#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "frame/command.hpp"

namespace tamis::cli {

/// Shows how far long work has got, on standard error: a bar on a terminal, and else a note now and then.
class Progress {
 public:
  Progress(Call& call, std::uint64_t total_steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Takes the bar away.
  ~Progress();

  /// Cheap enough to call after every step.
  void show(std::uint64_t steps_done);

 private:
  using Clock = std::chrono::steady_clock;

  Call& call_;
  std::uint64_t total_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now(), next_;
  std::size_t shown_width_ = 0;
};

}  // namespace tamis::cli
