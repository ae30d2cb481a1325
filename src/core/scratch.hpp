#pragma once

namespace tamis {

/// Working memory that is kept between calls, so that a steady step allocates nothing, but that a copy does not take.
template <class T>
struct Scratch : T {
  Scratch() = default;
  Scratch(const Scratch& /*other*/) : T() {}
  Scratch& operator=(const Scratch& /*other*/) { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)
  ~Scratch() = default;
};

}  // namespace tamis
