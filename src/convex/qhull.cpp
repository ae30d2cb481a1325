#include "convex/qhull.hpp"

#include <fmt/core.h>
extern "C" {
#include <libqhull_r/qhull_ra.h>
}

#include <csetjmp>
#include <cstdio>
#include <memory>
#include <string>

#include "tamis/core/interrupt.hpp"

namespace tamis::convex {
namespace {

/// A hull of fewer points is built before an interrupt would be missed.
constexpr int fewest_to_poll = 4096;

#ifdef _WIN32
constexpr const char* null_device = "NUL";
#else
constexpr const char* null_device = "/dev/null";
#endif

/// One run of Qhull, and the memory that it holds.
class QhullRun {
 public:
  QhullRun(const std::vector<Vec3>& points, int dimensions, std::string command, std::size_t furthest_first)
      : QhullRun() {  // delegating, so that an interrupt runs the destructor
    coordinates_.reserve(points.size() * static_cast<std::size_t>(dimensions));
    for (const Vec3& point : points) {
      poll_interrupt(coordinates_.size() / static_cast<std::size_t>(dimensions));
      for (int axis = 0; axis < dimensions; ++axis) coordinates_.push_back(point[axis]);
    }
    succeeded_ = build(dimensions, command.data(), furthest_first);
    state_->NOerrexit = True;
  }
  QhullRun(const QhullRun&) = delete;
  QhullRun& operator=(const QhullRun&) = delete;
  ~QhullRun() {
    int blocks_left = 0, bytes_left = 0;
    qh_freeqhull(state_.get(), False);
    qh_memfreeshort(state_.get(), &blocks_left, &bytes_left);
    if (messages_ != nullptr) std::fclose(messages_);
  }

  bool succeeded() const { return succeeded_; }

  Facets facets() {
    qhT* qh = state_.get();
    Facets found;
    std::vector<std::uint32_t> corners;
    for (facetT* facet = qh->facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
      poll_interrupt(found.normals.size());
      setT* vertices = qh->hull_dim == 3 ? qh_facet3vertex(qh, facet) : facet->vertices;
      corners.clear();
      for (void* vertex : items(vertices)) {
        corners.push_back(static_cast<std::uint32_t>(qh_pointid(qh, static_cast<vertexT*>(vertex)->point)));
      }
      if (qh->hull_dim == 3) qh_settempfree(qh, &vertices);
      found.corners.push_back(corners);
      found.normals.push_back(normal(facet));
    }
    return found;
  }

 private:
  QhullRun() : state_(std::make_unique<qhT>()) { qh_zero(state_.get(), messages_); }

  bool build(int dimensions, char* command, std::size_t furthest_first) {
    qhT* qh = state_.get();
    qh_meminit(qh, messages_);
    qh_initqhull_start(qh, nullptr, nullptr, messages_);
    if (setjmp(qh->errexit) != 0) return false;  // NOLINT(cert-err52-cpp): Qhull fails by a long jump
    qh->NOerrexit = False;
    qh_initflags(qh, command);
    qh_init_B(qh, coordinates_.data(), static_cast<int>(coordinates_.size()) / dimensions, dimensions, False);
    // Joggling restarts within `qh_qhull`, which no interrupt can leave.
    if (furthest_first == 0 && (qh->num_points < fewest_to_poll || qh->JOGGLEmax < REALmax / 2)) {
      qh_qhull(qh);
    } else {
      build_point_by_point(furthest_first);
    }
    return true;
  }
  /// The first `furthest_first` points are each the furthest of all that are left, so the hull goes from coarse to
  /// fine.
  [[gnu::noinline]] void build_point_by_point(std::size_t furthest_first) {
    qhT* qh = state_.get();
    qh_initbuild(qh);
    qh->facet_next = qh->facet_list;
    facetT* facet = nullptr;
    for (std::size_t added = 0;; ++added) {
      qh->PICKfurthest = added < furthest_first ? True : False;      // it scans all facets for each point
      if (added == furthest_first) qh->facet_next = qh->facet_list;  // as `qh_buildhull` starts
      if (qh->num_points >= fewest_to_poll) poll_interrupt();
      pointT* point = qh_nextfurthest(qh, &facet);
      if (point == nullptr) break;
      --qh->num_outside;
      qh_addpoint(qh, point, facet, False);
    }
    qh->PICKfurthest = False;
    qh_buildhull(qh);
  }
  std::span<void*> items(setT* set) {
    return {SETaddr_(set, void), static_cast<std::size_t>(qh_setsize(state_.get(), set))};
  }
  Vec3 normal(const facetT* facet) const {
    return {facet->normal[0], facet->normal[1], state_->hull_dim == 3 ? facet->normal[2] : 0};
  }

  std::vector<double> coordinates_;
  std::unique_ptr<qhT> state_;
  std::FILE* messages_ = std::fopen(null_device, "w");  // without a file, Qhull writes its warnings to stderr
  bool succeeded_ = false;
};

}  // namespace

Facets find_facets(const std::vector<Vec3>& points, int dimensions, double flatness, std::size_t furthest_first) {
  // Pp skips the reports on precision. The tolerance has no decimal point, which Qhull would read by the locale.
  QhullRun merging(points, dimensions, fmt::format("qhull Pp C-{:.0e}", flatness), furthest_first);
  if (merging.succeeded()) return merging.facets();
  // Where merging fails, Qhull's remedy is to joggle the points, by some 1e-11 and from a fixed seed.
  QhullRun joggling(points, dimensions, "qhull Pp QJ", 0);
  if (!joggling.succeeded()) fail("Qhull could not find the hull of the points");
  return joggling.facets();
}

}  // namespace tamis::convex
