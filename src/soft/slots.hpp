#pragma once

#include <optional>
#include <set>
#include <vector>

#include "tamis/soft/system.hpp"

namespace tamis::soft {

/// Values under handles. The lowest free index is used first, so the handles to come follow from the present ones.
template <class Key, class Value>
class Slots {
 public:
  Key add(Value value) {
    if (free_.empty()) {
      values_.emplace_back(std::move(value));
      generations_.push_back(0);
      return key(size() - 1);
    }
    const std::uint32_t index = free_.extract(free_.begin()).value();
    values_[index] = std::move(value);
    return key(index);
  }

  void remove(std::uint32_t index) {
    values_[index].reset();
    ++generations_[index];
    free_.insert(index);
  }

  bool holds(std::uint32_t index) const { return index < size() && values_[index]; }
  bool contains(Key handle) const { return holds(handle.index) && generations_[handle.index] == handle.generation; }
  Key key(std::uint32_t index) const { return {index, generations_[index]}; }
  Value& operator[](std::uint32_t index) { return *values_[index]; }
  const Value& operator[](std::uint32_t index) const { return *values_[index]; }
  /// One more than the highest index ever used.
  std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
  void reserve(std::size_t count) { values_.reserve(count); }
  const std::vector<std::uint32_t>& generations() const { return generations_; }

  /// Moves value i, of a table from which nothing was removed, to the index that `handles` gives it.
  void renumber(const Snapshot::Handles& handles) {
    if (handles.indices.size() != values_.size()) fail("the snapshot's handles do not match its scene");
    std::vector<std::optional<Value>> moved(handles.generations.size());
    for (std::uint32_t i = 0; i < size(); ++i) {
      const std::uint32_t index = handles.indices[i];
      if (index >= moved.size() || moved[index]) fail("the snapshot has a repeated or unknown handle");
      moved[index] = std::move(values_[i]);
    }
    values_ = std::move(moved);
    generations_ = handles.generations;
    for (std::uint32_t index = 0; index < size(); ++index) {
      if (!values_[index]) free_.insert(index);
    }
  }

 private:
  std::vector<std::optional<Value>> values_;
  std::vector<std::uint32_t> generations_;
  std::set<std::uint32_t> free_;
};

}  // namespace tamis::soft
