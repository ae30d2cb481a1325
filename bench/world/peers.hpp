#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "scenes/contact_subject.hpp"

namespace tamis::bench {

/// A peer's contacts, and events from the difference of two sorted lists of pairs.
class PeerContacts : public ContactSubject {
 public:
  /// Both peers round a box's corners a little to go faster, which can part two boxes by up to 0.073.
  explicit PeerContacts(ShapeScene shapes) : ContactSubject(std::move(shapes), 0.075) {}

  void step() final {
    contacts_.clear();
    before_.swap(touching_);
    touching_.clear();
    find_contacts();
    std::ranges::sort(touching_);
    began_.clear();
    ended_.clear();
    std::ranges::set_difference(touching_, before_, std::back_inserter(began_));
    std::ranges::set_difference(before_, touching_, std::back_inserter(ended_));
  }

 protected:
  struct Point {
    float depth;
    std::array<float, 3> normal, position;
  };

  /// Hands over the poses, and calls `report` for each contact.
  virtual void find_contacts() = 0;
  void report(std::uint32_t a, std::uint32_t b, const Point& point) {
    touching_.push_back(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b));
    contacts_.push_back({{a, b}, point});
  }

 private:
  void for_each(List list, Visit visit) const override {
    const auto& events = list == List::began ? began_ : ended_;
    for (const std::uint64_t key : list == List::contacts ? touching_ : events) {
      visit({static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)});
    }
  }

  std::vector<std::pair<Pair, Point>> contacts_;
  std::vector<std::uint64_t> touching_, before_, began_, ended_;
};

// Both take spheres, boxes, and capsules along y.
std::unique_ptr<Subject> bullet_contacts(ShapeScene scene);
std::unique_ptr<Subject> jolt_contacts(ShapeScene scene);

}  // namespace tamis::bench
