#pragma once

#include <atomic>
#include <mutex>

namespace tamis {

/// Work that is put off until a reader needs it. Of many threads that ask, one does it and the others wait.
class Deferred {
 public:
  Deferred() = default;
  /// A copy has the work still to do.
  Deferred(const Deferred& /*other*/) {}
  Deferred& operator=(const Deferred&) = delete;

  /// Asks for the work again. No reader may be running.
  void reset() { done_.store(false, std::memory_order_relaxed); }
  /// Whether a reader has had it done since. No reader may be running.
  bool is_done() const { return done_.load(std::memory_order_relaxed); }

  template <class Work>
  void ensure(const Work& work) const {
    if (done_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex_);
    if (done_.load(std::memory_order_relaxed)) return;
    work();
    done_.store(true, std::memory_order_release);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> done_ = false;
};

}  // namespace tamis
