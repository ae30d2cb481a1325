// Replays the fuzzer's corpus, whole and damaged, without libFuzzer.

#include <gtest/gtest.h>

#include "support/scratch.hpp"
#include "tamis/core/random.hpp"
#include "targets/targets.hpp"

namespace tamis::fuzz {
namespace {

TEST(Corpus, EveryTargetTakesItsSeedsAndSurvivesTheirDamage) {
  const test::Scratch scratch;
  for (const Target& target : targets()) {
    int seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator("fuzz/corpus/" + std::string(target.name))) {
      const std::string path = io::to_utf8(entry.path());
      SCOPED_TRACE(path);
      const std::string bytes = io::read_bytes(path, {});
      const bool accepted = accepts(target, bytes, scratch.path());
      // Other files are inputs that once went wrong, and may be refused.
      if (!io::to_utf8(entry.path().filename()).starts_with("seed")) continue;
      EXPECT_TRUE(accepted);
      ++seeds;

      Random random(1);
      const auto size = static_cast<std::uint32_t>(bytes.size());
      for (int round = 0; round < 40; ++round) {
        std::string damaged = bytes;
        const std::size_t at = random.below(size);
        damaged[at] = bytes[random.below(size)];
        if (round % 4 == 0) damaged.resize(at);
        EXPECT_NO_THROW(accepts(target, damaged, scratch.path())) << "round " << round;
      }
    }
    EXPECT_GT(seeds, 0) << target.name;
  }
}

}  // namespace
}  // namespace tamis::fuzz
