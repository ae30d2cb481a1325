#include <memory>
#include <optional>
#include <vector>

#include "tamis/geometry/distance.hpp"
#include "trial.hpp"

namespace tamis::bench {
namespace {

class TamisContacts : public ContactSubject {
 public:
  using ContactSubject::ContactSubject;

  void step() override {
    for (std::size_t i = 0; i < depths_.size(); ++i) {
      const std::optional<Separation<3>> found =
          contact(trial_.shape, trial_.cases[i].a, trial_.shape, trial_.cases[i].b);
      depths_[i] = found ? -found->distance : no_contact;
    }
  }
};

class TamisBatch : public ContactSubject {
 public:
  explicit TamisBatch(const Trial& trial) : ContactSubject(trial), found_(trial.cases.size()) {
    for (const auto& [a, b] : trial.cases) {
      poses_a_.push_back(a);
      poses_b_.push_back(b);
    }
  }

  void step() override {
    contacts(trial_.shape, poses_a_, trial_.shape, poses_b_, found_);
    for (std::size_t i = 0; i < depths_.size(); ++i) depths_[i] = found_[i] ? -found_[i]->distance : no_contact;
  }

 private:
  std::vector<Pose3> poses_a_, poses_b_;
  std::vector<std::optional<Separation<3>>> found_;
};

template <class Tamis = TamisContacts>
void add_contacts(const std::string& workload, ShapeType type, int steps) {
  const auto made = std::make_shared<std::optional<Trial>>();
  const auto trial = [made, type]() -> const Trial& { return *made ? **made : made->emplace(make_trial(type)); };
  const Plan plan{.warm_up = 1, .steps = steps, .items = cases_in_trial};
  add(workload, "tamis", plan, [trial] { return std::make_unique<Tamis>(trial()); });
  add(workload, "jolt", plan, [trial] { return make_jolt_contacts(trial()); });
  add(workload, "coal", plan, [trial] { return make_coal_contacts(trial()); });
}

}  // namespace

void add_workloads() {
  add_contacts("capsules", ShapeType::capsule, 30);
  add_contacts<TamisBatch>("capsules-batch", ShapeType::capsule, 30);
  add_contacts("boxes", ShapeType::box, 5);
  add_contacts("hulls", ShapeType::hull, 3);
}

}  // namespace tamis::bench
