#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "tamis/core/shared.hpp"

namespace tamis {

/// Every page of a `Paged` array holds a multiple of this many items.
inline constexpr std::size_t smallest_page = 16;

/// An array whose copies share every page that neither has edited. Copying it takes a step for each 64 pages.
template <class T>
class Paged {
 public:
  struct Iterator {
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    const Paged* array = nullptr;
    std::size_t index = 0;

    const T& operator*() const { return (*array)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {array, index++}; }
    friend bool operator==(const Iterator&, const Iterator&) = default;
  };

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }
  const T& operator[](std::size_t index) const { return (*page_of(index))[index % page_size]; }

  /// An item, to be changed. Threads may edit different items at once, if none of those `is_shared`.
  T& edit(std::size_t index) {
    return tables_[index / table_size].edit()[index / page_size % pages_in_table].edit()[index % page_size];
  }
  bool is_shared(std::size_t index) const {
    return tables_[index / table_size].is_shared() || page_of(index).is_shared();
  }

  /// Appends default items until there are at least `size`.
  void grow(std::size_t size) {
    if (size > capacity_) reserve(size);
    size_ = std::max(size_, size);
  }
  /// Pages are made many at a time, so that they lie together in memory.
  [[gnu::noinline]] void reserve(std::size_t size) {
    if (size <= capacity_) return;
    const std::size_t more = std::max(size - capacity_, capacity_ / 8);
    Shared<Page>::make_many((more + page_size - 1) / page_size, [this](Shared<Page> page) {
      if (capacity_ % table_size == 0) tables_.emplace_back(std::in_place);
      tables_.back().edit()[capacity_ / page_size % pages_in_table] = std::move(page);
      capacity_ += page_size;
    });
  }

  /// Reads and edits items that mostly follow each other, and looks each page up once. While it is in use, nothing else
  /// may edit a shared page or copy the array.
  class Cursor {
   public:
    explicit Cursor(Paged& array) : array_(array) {}

    const T& operator[](std::size_t index) {
      turn_to(index);
      return items_[index % page_size];
    }
    T& edit(std::size_t index) {
      turn_to(index);
      if (!is_own_) [[unlikely]] {
        items_ = &array_.edit(page_ * page_size);
        is_own_ = true;
      }
      return const_cast<T&>(items_[index % page_size]);
    }

   private:
    void turn_to(std::size_t index) {
      if (index / page_size == page_) [[likely]] {
        return;
      }
      page_ = index / page_size;
      items_ = array_.page_of(index)->data();
      is_own_ = false;
    }

    Paged& array_;
    std::size_t page_ = ~std::size_t{0};
    const T* items_ = nullptr;
    bool is_own_ = false;
  };

 private:
  static constexpr std::size_t page_size = std::bit_floor(std::max(1024 / sizeof(T), smallest_page));
  static constexpr std::size_t pages_in_table = 64, table_size = pages_in_table * page_size;
  using Page = std::array<T, page_size>;

  const Shared<Page>& page_of(std::size_t index) const {
    return (*tables_[index / table_size])[index / page_size % pages_in_table];
  }

  std::vector<Shared<std::array<Shared<Page>, pages_in_table>>> tables_;
  std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace tamis
