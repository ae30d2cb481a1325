#include "tamis/core/executor.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/machines.hpp"
#include "support/refusal.hpp"

namespace tamis {
namespace {

void expect_each_item_once(const Executor& executor) {
  std::vector<int> visits(1003);
  executor.parallel_for(visits.size(), 10, [&](std::size_t begin, std::size_t end, unsigned worker) {
    EXPECT_EQ(begin % 10, 0);
    EXPECT_LT(worker, executor.threads());
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  EXPECT_EQ(visits, std::vector<int>(1003, 1));
}

TEST(Executor, CoversEachItemOnce) {
  expect_each_item_once({});
  expect_each_item_once(test::plain_threads(3));
}

TEST(Executor, OneTbbCoversEachItemOnce) { expect_each_item_once(Executor(2)); }

TEST(Executor, ThrowsTheEarliestErrorOnTheCallingThread) {
  const auto work = [](std::size_t begin, std::size_t, unsigned) {
    if (begin >= 40) fail("item " + std::to_string(begin) + ".");
  };
  EXPECT_TRUE(test::refuses([&] { test::plain_threads(3).parallel_for(1000, 1, work); }, {"item 40."}));
}

}  // namespace
}  // namespace tamis
