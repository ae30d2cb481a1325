#include "pairs/pair_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/sort.hpp"

namespace tamis::pairs {
namespace {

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

void fail_too_many_pairs(std::size_t max_pairs) {
  fail(fmt::format("more than {} pairs overlap and may meet, which is the limit on pairs (max_pairs)", max_pairs));
}

void PairSearch::run(const Forest& forest, spatial::Boxes boxes, const Executor& executor, std::size_t max_pairs,
                     std::vector<Pair>& pairs) {
  const auto packed = try_run(forest, boxes, Scope::all, executor, max_pairs);
  if (!packed) fail_too_many_pairs(max_pairs);
  pairs.resize(packed->size());
  std::ranges::transform(*packed, pairs.begin(), unpack);
}

std::optional<std::span<std::uint64_t>> PairSearch::try_run(const Forest& forest, spatial::Boxes boxes, Scope scope,
                                                            const Executor& executor, std::size_t most) {
  const std::size_t bucket_tasks = plan_tasks(forest, boxes, scope, executor);
  workers_.resize(executor.threads());
  for (Worker& worker : workers_) worker.found.clear();
  if (scope != Scope::settled) add_included(forest.sieve(), boxes, workers_[0].found);

  std::atomic<std::size_t> total = workers_[0].found.size();  // of the tasks that have ended
  const auto run_task = [&](std::size_t task, std::size_t /*end*/, unsigned worker_index) {
    Worker& worker = workers_[worker_index];
    const Rule rule = task < bucket_tasks ? Rule::layers : Rule::group;
    const bool exact = rule == Rule::layers && forest.meetings_are_exact();
    const auto forbidden = [&](std::uint64_t pair) {
      return !meets_by(rule, forest.sieve(), high_half(pair), low_half(pair));
    };
    const std::size_t before = worker.found.size();
    const std::size_t elsewhere = total;
    if (elsewhere > most) return;
    spatial::walk(tasks_[task], boxes, worker.lists, [&](std::span<std::uint64_t> batch) {
      worker.found.insert(worker.found.end(), batch.begin(),
                          exact ? batch.end() : std::remove_if(batch.begin(), batch.end(), forbidden));
      return elsewhere + (worker.found.size() - before) <= most;
    });
    total += worker.found.size() - before;
  };
  executor.parallel_for(tasks_.size(), 1, run_task);
  if (total > most) return std::nullopt;
  std::vector<std::uint64_t>& all = workers_[0].found;
  for (const Worker& other : std::span(workers_).subspan(1))
    all.insert(all.end(), other.found.begin(), other.found.end());
  sort_memory_.sorter.sort(all, executor);
  return all;
}

std::size_t PairSearch::plan_tasks(const Forest& forest, spatial::Boxes boxes, Scope scope, const Executor& executor) {
  tasks_.clear();
  needle_walks_.clear();
  const auto tag_of = [&](std::uint32_t id) { return forest.tag_of(id); };
  const auto plan = [&](const spatial::PackedTree& a, const spatial::PackedTree& b, spatial::TagTests tests) {
    if (!spatial::NeedleWalks::pay_for(a, b)) return spatial::plan_walk(a, b, tests, forest.bit_test(), tasks_);
    const spatial::TreeSource source{.boxes = boxes,
                                     .layout = a.layout,
                                     .tagged = tests.any(),
                                     .zoned = tests.zones,
                                     .bit_test = forest.bit_test(),
                                     .tag_of = tag_of,
                                     .executor = executor,
                                     .memory = sort_memory_};
    needle_walks_.plan(a, b, tests, source, tasks_);
  };
  const auto plan_between = [&](const spatial::DynamicTree& a, const spatial::DynamicTree& b, spatial::TagTests tests) {
    for (std::size_t i = 0; i < 2; ++i) {
      for (std::size_t j = &a == &b ? i : 0; j < 2; ++j) {
        if (scope == (i + j == 0 ? Scope::recent : Scope::settled)) continue;
        plan(*a.trees()[i], *b.trees()[j], tests);
      }
    }
  };
  for (const Meeting& meeting : forest.meetings()) {
    plan_between(forest.buckets()[meeting.a].tree, forest.buckets()[meeting.b].tree, meeting.tests);
  }
  const std::size_t bucket_tasks = tasks_.size();
  plan_between(forest.circles(), forest.circles(), {.apart = true, .zones = {true, true}});
  return bucket_tasks;
}

}  // namespace tamis::pairs
