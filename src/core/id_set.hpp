#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace tamis {

/// One bit for each id. Ids that were never set are clear, however high.
class IdBits {
 public:
  bool operator[](std::uint32_t id) const { return id / 64 < words_.size() && (words_[id / 64] >> id % 64 & 1) != 0; }
  /// Whether either is set. Both must be below a count given to `cover`, which spares a loop over pairs two branches.
  bool has_either(std::uint32_t a, std::uint32_t b) const {
    return ((words_[a / 64] >> a % 64 | words_[b / 64] >> b % 64) & 1) != 0;
  }
  void cover(std::size_t count) { words_.resize(std::max(words_.size(), count / 64 + 1)); }
  void set(std::uint32_t id) {
    if (id / 64 >= words_.size()) words_.resize(id / 64 + 1);
    words_[id / 64] |= std::uint64_t{1} << id % 64;
  }
  bool empty() const { return words_.empty(); }
  void clear() { words_.clear(); }
  void reset(std::uint32_t id) {
    if (id / 64 < words_.size()) words_[id / 64] &= ~(std::uint64_t{1} << id % 64);
  }
  /// Takes every id that is set.
  void reset_all(std::span<const std::uint32_t> ids) {
    if (ids.size() > words_.size() / 4) {
      std::ranges::fill(words_, 0);
    } else {
      for (const std::uint32_t id : ids) reset(id);
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// Ids, at a cost that follows their number, with a short form for "all of them".
class IdSet {
 public:
  IdSet() = default;
  /// Copying an empty set costs nothing, whatever it once held.
  IdSet(const IdSet& other)
      : bits_(other.listed_.empty() ? IdBits() : other.bits_), listed_(other.listed_), all_(other.all_) {}
  IdSet& operator=(const IdSet&) = default;

  /// Returns whether the id is new to the set.
  bool add(std::uint32_t id) {
    if (contains(id)) return false;
    bits_.set(id);
    listed_.push_back(id);
    return true;
  }
  /// Adds every id below `count`.
  void add_all(std::size_t count) {
    if (count <= all_) return;
    all_ = static_cast<std::uint32_t>(count);
    std::erase_if(listed_, [this](std::uint32_t id) {
      if (id < all_) bits_.reset(id);
      return id < all_;
    });
  }
  void add(const IdSet& other) {
    add_all(other.all_);
    for (const std::uint32_t id : other.listed_) add(id);
  }
  void clear() {
    bits_.reset_all(listed_);
    listed_.clear();
    all_ = 0;
  }

  bool contains(std::uint32_t id) const { return id < all_ || bits_[id]; }
  /// Whether `add_all` has added every id below `count`. The set then starts with those, in order.
  bool has_all(std::size_t count) const { return all_ >= count; }
  /// Whether `add_all` has added any.
  bool has_range() const { return all_ > 0; }
  bool empty() const { return size() == 0; }
  std::size_t size() const { return all_ + listed_.size(); }
  std::uint32_t operator[](std::size_t i) const { return i < all_ ? static_cast<std::uint32_t>(i) : listed_[i - all_]; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t id = 0; id < all_; ++id) visit(id);
    for (const std::uint32_t id : listed_) visit(id);
  }

 private:
  IdBits bits_;  ///< of the listed ones
  std::vector<std::uint32_t> listed_;
  std::uint32_t all_ = 0;
};

}  // namespace tamis
