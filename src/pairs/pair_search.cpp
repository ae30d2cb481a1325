#include "pairs/pair_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/sort.hpp"

namespace tamis::pairs {
namespace {

void plan_between(const spatial::DynamicTree& a, const spatial::DynamicTree& b, spatial::TagTests tests,
                  spatial::BitTest bit_test, std::vector<spatial::WalkTask>& tasks) {
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = &a == &b ? i : 0; j < 2; ++j) {
      spatial::plan_walk(*a.trees()[i], *b.trees()[j], tests, bit_test, tasks);
    }
  }
}

/// Each of the three passes (buckets, circles, includes) keeps the pairs that its own rule lets meet, so none repeats.
bool meets_by(Rule rule, const Sieve& sieve, std::uint32_t a, std::uint32_t b) {
  const Verdict verdict = sieve.decide(a, b);
  if (verdict.rule != rule) return false;
  return verdict.response != Response::ignore ||
         (sieve.scheme().info().pair_rule == MaskRule::one_way && sieve.decide(b, a).response != Response::ignore);
}

void add_included(const Sieve& sieve, spatial::Boxes boxes, std::vector<std::uint64_t>& found) {
  for (const auto& [a, b] : sieve.include_entries()) {
    if (a < b && boxes.overlap(a, b) && meets_by(Rule::include, sieve, a, b)) found.push_back(pack(a, b));
  }
}

}  // namespace

void PairSearch::run(const Forest& forest, spatial::Boxes boxes, const Executor& executor, std::size_t max_pairs,
                     std::vector<Pair>& pairs) {
  const std::size_t bucket_tasks = plan_tasks(forest);
  workers_.resize(executor.threads());
  for (Worker& worker : workers_) worker.found.clear();
  add_included(forest.sieve(), boxes, workers_[0].found);

  std::atomic<std::size_t> total = 0;
  const auto count = [&](std::size_t more) {
    if (total.fetch_add(more, std::memory_order_relaxed) + more <= max_pairs) return;
    fail(fmt::format("more than {} pairs overlap and may meet, which is the limit on pairs (max_pairs)", max_pairs));
  };
  count(workers_[0].found.size());

  executor.parallel_for(tasks_.size(), 1, [&](std::size_t task, std::size_t /*end*/, unsigned worker_index) {
    Worker& worker = workers_[worker_index];
    const Rule rule = task < bucket_tasks ? Rule::layers : Rule::group;
    const bool exact = rule == Rule::layers && forest.meetings_are_exact();
    const auto forbidden = [&](std::uint64_t pair) {
      return !meets_by(rule, forest.sieve(), high_half(pair), low_half(pair));
    };
    std::size_t counted = worker.found.size();
    spatial::walk(tasks_[task], boxes, worker.lists, [&](std::span<std::uint64_t> batch) {
      worker.found.insert(worker.found.end(), batch.begin(),
                          exact ? batch.end() : std::remove_if(batch.begin(), batch.end(), forbidden));
      if (worker.found.size() - counted < 65536) return;
      count(worker.found.size() - counted);
      counted = worker.found.size();
    });
    count(worker.found.size() - counted);
  });
  merge_into(pairs, executor);
}

std::size_t PairSearch::plan_tasks(const Forest& forest) {
  tasks_.clear();
  for (const Meeting& meeting : forest.meetings()) {
    plan_between(forest.buckets()[meeting.a].tree, forest.buckets()[meeting.b].tree, meeting.tests, forest.bit_test(),
                 tasks_);
  }
  const std::size_t bucket_tasks = tasks_.size();
  plan_between(forest.circles(), forest.circles(), {.apart = true, .zones = true}, forest.bit_test(), tasks_);
  return bucket_tasks;
}

void PairSearch::merge_into(std::vector<Pair>& pairs, const Executor& executor) {
  const bool worth_threads = workers_[0].found.size() > 4096;
  executor.parallel_for(workers_.size(), worth_threads ? 1 : workers_.size(),
                        [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
                          for (std::size_t i = begin; i < end; ++i) sort_packed(workers_[i].found);
                        });
  for (std::size_t stride = 1; stride < workers_.size(); stride *= 2) {
    for (std::size_t i = 0; i + stride < workers_.size(); i += 2 * stride) {
      std::vector<std::uint64_t>& kept = workers_[i].found;
      const std::vector<std::uint64_t>& added = workers_[i + stride].found;
      merged_.resize(kept.size() + added.size());
      std::ranges::merge(kept, added, merged_.begin());
      kept.swap(merged_);
    }
  }
  const std::vector<std::uint64_t>& found = workers_[0].found;
  pairs.resize(found.size());
  std::ranges::transform(found, pairs.begin(),
                         [](std::uint64_t pair) { return Pair{high_half(pair), low_half(pair)}; });
}

}  // namespace tamis::pairs
