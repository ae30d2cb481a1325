#pragma once

/// @file
/// Stopping a long call.

#include <cstddef>
#include <functional>

namespace tamis {

/// Lets a program stop a long call, as on Ctrl-C. While the scope lives, long calls on its thread ask `should_stop`
/// between units of work, so it should be cheap. Once it returns true, the call throws `ErrorCode::interrupted` and
/// leaves its object usable. Scopes nest, and only the innermost is asked.
class InterruptScope {
 public:
  /// Takes the question that long calls ask. It is only ever called on this thread. An empty one never stops them,
  /// which shields work that must run to its end.
  explicit InterruptScope(std::function<bool()> should_stop);
  /// Gives the thread back to the enclosing scope, if there is one.
  ~InterruptScope();
  /// A scope belongs to its thread's stack, so it cannot be copied.
  InterruptScope(const InterruptScope&) = delete;
  /// Nor can it be assigned.
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  friend void poll_interrupt();
  std::function<bool()> should_stop_;
  InterruptScope* outer_;
};

/// Throws `ErrorCode::interrupted` if this thread's scope asks for a stop, and does nothing on a thread without one.
/// Call it only where an exception leaves everything in order.
void poll_interrupt();
/// The same for a loop over cheap items: it asks at one `item` number in 4,096, and so never in a short loop.
inline void poll_interrupt(std::size_t item) {
  if (item % 4096 == 4095) [[unlikely]] {
    poll_interrupt();
  }
}

}  // namespace tamis
