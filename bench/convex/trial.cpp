#include "trial.hpp"

namespace tamis::bench {
namespace {

struct Bounds {
  double lower = -infinity, upper = infinity;
};

/// Bounds the distance between two hulls of the same corners, scaled, by Gilbert's algorithm. It stops once they lie on
/// one side of `threshold`.
Bounds bound_distance(const std::vector<Vec3>& corners, double scale, const Trial::Case& poses, double threshold) {
  const auto support = [&](const Pose3& pose, const Vec3& direction) {
    const Vec3 local = inverse(pose.rotation) * direction;
    const auto lower = [&](const Vec3& p, const Vec3& q) { return dot(p, local) < dot(q, local); };
    return pose * (*std::max_element(corners.begin(), corners.end(), lower) * scale);
  };
  Bounds bounds;
  Vec3 nearest = poses.b.position - poses.a.position;
  for (int step = 0; step < 300 && bounds.lower <= threshold && bounds.upper >= threshold; ++step) {
    const Vec3 corner = support(poses.b, -nearest) - support(poses.a, nearest);
    bounds.lower = dot(corner, normalized(nearest));
    const Vec3 edge = corner - nearest;
    if (edge != Vec3{}) nearest += edge * std::clamp(-dot(nearest, edge) / length_squared(edge), 0.0, 1.0);
    bounds.upper = length(nearest);
  }
  return bounds;
}

Trial::Verdict judge(const std::vector<Vec3>& corners, double radius, const Trial::Case& poses) {
  constexpr double clear = 0.002, shrunk = 0.98;
  const double apart = 2 * radius + clear, overlapping = 2 * radius * shrunk + clear;
  if (bound_distance(corners, 1, poses, apart).lower > apart) return Trial::Verdict::apart;
  if (bound_distance(corners, shrunk, poses, overlapping).upper < overlapping) return Trial::Verdict::overlapping;
  return Trial::Verdict::too_close_to_call;
}

}  // namespace

Trial make_trial(ShapeType type) {
  Random random(1);
  Trial trial;
  std::vector<Vec3> corners;
  if (type == ShapeType::capsule) {
    corners = {{0, -0.5, 0}, {0, 0.5, 0}};
    trial.shape = Shape3::capsule(corners[0], corners[1], 0.3);
  } else if (type == ShapeType::box) {
    for (int i = 0; i < 8; ++i) corners.emplace_back((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5);
    trial.shape = Shape3::box(Vec3::all(0.5));
  } else {
    for (int i = 0; i < 32; ++i) corners.push_back(random.direction<3>() * 0.75);
    trial.shape = Shape3::hull(corners);
  }
  for (std::size_t i = 0; i < cases_in_trial; ++i) {
    const Pose3 a{random.point<3>(-1, 1), random.rotation<3>()};
    const double apart = random.uniform(0.5, 1.75);
    trial.cases.push_back({a, {a.position + random.direction<3>() * apart, random.rotation<3>()}});
    trial.verdicts.push_back(judge(corners, trial.shape.radius(), trial.cases.back()));
  }
  return trial;
}

Problem ContactSubject::verify() {
  Answer found, reference;
  for (std::size_t i = 0; i < depths_.size(); ++i) {
    if (trial_.verdicts[i] == Trial::Verdict::too_close_to_call) continue;
    if (depths_[i] != no_contact) found.add(i);
    if (trial_.verdicts[i] == Trial::Verdict::overlapping) reference.add(i);
  }
  return compare(found, reference);
}

Counters ContactSubject::counters() {
  double contacts = 0, sum = 0;
  for (const double depth : depths_) {
    if (depth == no_contact) continue;
    ++contacts;
    sum += depth;
  }
  return {{"contacts", contacts}, {"mean_depth", sum / contacts}};
}

}  // namespace tamis::bench
