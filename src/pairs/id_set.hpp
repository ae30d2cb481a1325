#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tamis::pairs {

/// Ids, at a cost that follows their number, with a short form for "all of them".
class IdSet {
 public:
  void allow_ids_below(std::size_t count) { flags_.resize(count); }

  /// Returns whether the id is new to the list.
  bool add(std::uint32_t id) {
    if (has_all_ || flags_[id] != 0) return false;
    flags_[id] = 1;
    listed_.push_back(id);
    return true;
  }
  void add_all() { has_all_ = true; }
  void add(const IdSet& other) {
    has_all_ |= other.has_all_;
    for (const std::uint32_t id : other.listed_) add(id);
  }
  void clear() {
    for (const std::uint32_t id : listed_) flags_[id] = 0;
    listed_.clear();
    has_all_ = false;
  }

  bool has_all() const { return has_all_; }
  std::size_t size() const { return has_all_ ? flags_.size() : listed_.size(); }
  std::uint32_t operator[](std::size_t i) const { return has_all_ ? static_cast<std::uint32_t>(i) : listed_[i]; }
  /// By id, 1 for those added one by one.
  std::span<const std::uint8_t> flags() const { return flags_; }

 private:
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint32_t> listed_;
  bool has_all_ = false;
};

}  // namespace tamis::pairs
