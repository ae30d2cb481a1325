#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

namespace tamis::convex {

/// Scratch space on the stack, which moves to the heap only for the rare query that outgrows it.
template <class T, std::size_t InlineCapacity>
class InlineVector {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  InlineVector() { data_ = reinterpret_cast<T*>(storage_.data()); }
  InlineVector(const InlineVector&) = delete;
  InlineVector& operator=(const InlineVector&) = delete;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }

  /// Filling the new item in place is faster than copying one that was just put together.
  T& append() {
    if (size_ == capacity_) grow();
    return *new (static_cast<void*>(data_ + size_++)) T;
  }
  template <class... Members>
  T& emplace_back(const Members&... members) {
    if (size_ == capacity_) grow();
    return *new (static_cast<void*>(data_ + size_++)) T{members...};
  }
  void push_back(T item) { append() = item; }
  void pop_back() { --size_; }
  /// Without a branch.
  void pop_back_if(bool goes) { size_ -= static_cast<std::size_t>(goes); }
  void clear() { size_ = 0; }

 private:
  void grow() {
    std::vector<T> larger(2 * capacity_);
    std::copy(begin(), end(), larger.begin());
    spilled_.swap(larger);
    data_ = spilled_.data();
    capacity_ = spilled_.size();
  }

  alignas(T) std::array<std::byte, sizeof(std::array<T, InlineCapacity>)> storage_;  // left uninitialised, for speed
  std::vector<T> spilled_;
  T* data_;
  std::size_t size_ = 0, capacity_ = InlineCapacity;
};

}  // namespace tamis::convex
