#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "scenes/shape_scene.hpp"
#include "support/harness.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::bench {

/// Something that takes a scene's poses in each step, and gives contacts and begin and end events.
class ContactSubject : public Subject {
 public:
  /// Pairs within `tolerance` of just touching may go either way.
  ContactSubject(ShapeScene scene, double tolerance) : scene_(std::move(scene)), tolerance_(tolerance) {}

  void prepare() override;
  /// The contacts must be the reference's, and all events so far must add up to them.
  Problem verify() override;
  Counters counters() override;

 protected:
  enum class List { contacts, began, ended };
  using Visit = FunctionRef<void(Pair)>;

  const ShapeScene& scene() const { return scene_; }
  /// Goes through one of the last step's lists, with a < b.
  virtual void for_each(List list, Visit visit) const = 0;

 private:
  Answer answer(List list) const;
  /// What all events so far leave touching.
  Answer replay_events() const;

  ShapeScene scene_;
  double tolerance_;
  Answer touching_;
};

std::unique_ptr<Subject> tamis_contacts(ShapeScene scene, unsigned threads = 1);

}  // namespace tamis::bench
