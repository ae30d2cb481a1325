#pragma once

#include <utility>

namespace tamis {

/// Owns a value whose type a public header leaves incomplete, and copies it when copied.
/// One that was moved from may only be assigned to or destroyed.
template <class T>
class Owned {
 public:
  /// `T` must be complete here, and nowhere else.
  template <class... Args>
  explicit Owned(std::in_place_t /*tag*/, Args&&... args)
      : value_(new T(std::forward<Args>(args)...)),
        copy_([](const T* value) { return new T(*value); }),
        destroy_([](T* value) { delete value; }) {}

  Owned(const Owned& other) : value_(other.copy_(other.value_)), copy_(other.copy_), destroy_(other.destroy_) {}
  Owned(Owned&& other) noexcept
      : value_(std::exchange(other.value_, nullptr)), copy_(other.copy_), destroy_(other.destroy_) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() { destroy_(value_); }

  T* operator->() { return value_; }
  const T* operator->() const { return value_; }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }

 private:
  T* value_;
  T* (*copy_)(const T*);
  void (*destroy_)(T*);
};

}  // namespace tamis
