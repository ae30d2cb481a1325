#pragma once

#include <vector>

#include "support/harness.hpp"
#include "tamis/geometry/shape.hpp"

namespace tamis::bench {

/// One shape, and the poses in which it meets its twin.
struct Trial {
  enum class Verdict { apart, overlapping, too_close_to_call };
  struct Case {
    Pose3 a, b;
  };

  Shape3 shape;
  std::vector<Case> cases;
  std::vector<Verdict> verdicts;
};

inline constexpr std::size_t cases_in_trial = 20000;

/// A capsule runs along y.
Trial make_trial(ShapeType type);

/// An implementation sets each case's depth, or `no_contact`.
class ContactSubject : public Subject {
 public:
  explicit ContactSubject(const Trial& trial) : trial_(trial), depths_(trial.cases.size()) {}

  Problem verify() override;
  Counters counters() override;

 protected:
  static constexpr double no_contact = -1;

  const Trial& trial_;
  std::vector<double> depths_;
};

std::unique_ptr<Subject> make_jolt_contacts(const Trial& trial);
std::unique_ptr<Subject> make_coal_contacts(const Trial& trial);

}  // namespace tamis::bench
