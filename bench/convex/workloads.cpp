#include <memory>
#include <optional>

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

void add_contacts(const std::string& workload, ShapeType type, int steps) {
  const auto made = std::make_shared<std::optional<Trial>>();
  const auto trial = [made, type]() -> const Trial& { return *made ? **made : made->emplace(make_trial(type)); };
  const Plan plan{.warm_up = 1, .steps = steps, .items = cases_in_trial};
  add(workload, "tamis", plan, [trial] { return std::make_unique<TamisContacts>(trial()); });
  add(workload, "jolt", plan, [trial] { return make_jolt_contacts(trial()); });
  add(workload, "coal", plan, [trial] { return make_coal_contacts(trial()); });
}

}  // namespace

void add_workloads() {
  add_contacts("capsules", ShapeType::capsule, 30);
  add_contacts("boxes", ShapeType::box, 5);
  add_contacts("hulls", ShapeType::hull, 3);
}

}  // namespace tamis::bench
