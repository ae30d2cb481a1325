#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "core/large_vector.hpp"

namespace tamis {

/// Asks for the cache lines of `count` values, as one of a run of calls. GCC drops a call that only prefetches, unless
/// it is inlined.
template <class T>
[[gnu::always_inline]] inline void prefetch_rows(const T* first, std::size_t count = 1) {
  const auto* bytes = reinterpret_cast<const std::byte*>(first);
  for (std::size_t line = 0; line < count * sizeof(T); line += 64) hwy::Prefetch(bytes + line);
}

/// A list of plain values that grows without setting them: a step writes megabytes, and should write them once.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) free_large(data_ - lead_, (lead_ + capacity_) * sizeof(T));
  }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(lead_, other.lead_);
  }

  std::size_t size() const { return size_; }
  /// How many more values fit its memory.
  std::size_t spare() const { return capacity_ - size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  std::span<const T> slice(std::size_t begin, std::size_t end) const { return {data_ + begin, data_ + end}; }
  /// As `prefetch_rows`, for values that may lie past the end.
  [[gnu::always_inline]] void prefetch(std::size_t first, std::size_t count = 1) const {
    if (first + count <= capacity_) prefetch_rows(data_ + first, count);
  }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]] {
      reallocate(count);
    }
  }
  /// New values are left unset.
  void resize(std::size_t count) {
    reserve(count);
    size_ = count;
  }
  void clear() { size_ = 0; }
  /// Appends unset values, and returns the first.
  T* extend(std::size_t count) {
    resize(size_ + count);
    return end() - count;
  }
  void push_back(const T& value) { *extend(1) = value; }
  void append(std::span<const T> values) { std::copy(values.begin(), values.end(), extend(values.size())); }
  void assign(std::span<const T> values) {
    clear();
    append(values);
  }

  /// The places in its memory before the first value.
  std::size_t lead() const { return lead_; }
  /// Makes it `count` values that start at `lead` in its memory, and returns where the old ones start. None of them is
  /// moved within that memory.
  T* slide(std::size_t lead, std::size_t count) {
    if (lead + count > lead_ + capacity_) reallocate(std::max(lead + count, size_));
    T* before = std::exchange(data_, data_ - lead_ + lead);
    capacity_ = lead_ + capacity_ - lead;
    lead_ = lead;
    size_ = count;
    return before;
  }

 private:
  [[gnu::noinline]] void reallocate(std::size_t least) {
    Buffer larger;
    larger.capacity_ = std::max(least + least / 8, capacity_ + capacity_ / 2);
    larger.data_ = static_cast<T*>(allocate_large(larger.capacity_ * sizeof(T)));
    larger.size_ = size_;
    std::copy_n(data_, size_, larger.data_);
    swap(larger);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0, capacity_ = 0, lead_ = 0;
};

}  // namespace tamis
