#include "core/sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "support/machines.hpp"
#include "tamis/core/random.hpp"

namespace tamis {
namespace {

/// The values take the bits of the mask at random.
void expect_sorted(std::size_t count, std::uint64_t mask, const Executor& executor) {
  Random random(count, mask);
  std::vector<std::uint64_t> values(count);
  for (std::uint64_t& value : values) value = random.bits() & mask;
  std::vector<std::uint64_t> expected = values;
  std::ranges::sort(expected);
  PackedSorter().sort(values, executor);
  EXPECT_TRUE(values == expected) << count << " values of the mask " << std::hex << mask;
}

TEST(PackedSorter, AgreesWithTheStandardSort) {
  // Those with a gap in their bits tie in long runs.
  for (const std::uint64_t mask : {pack(0, 0), pack(0, 7), pack(7, 0), pack(0x1ffff, 0x1ffff), pack(~0U, ~0U),
                                   pack(0xc0000000, 0xffff), pack(0xff00000f, 0x80000001)}) {
    for (const std::size_t count : {0, 1, 31, 33, 255, 256, 5000, 5001}) expect_sorted(count, mask, {});
  }
}

TEST(PackedSorter, ThreadsAgreeToo) {
  expect_sorted(30'001, pack(0xc000000f, 0xffff), test::plain_threads(3));
  expect_sorted(530'000, pack(0xfffff, 0xfffff), test::plain_threads(3));
}

}  // namespace
}  // namespace tamis
