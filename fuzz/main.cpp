// libFuzzer's entry. The variable TAMIS_FUZZ_TARGET picks the target, and TAMIS_FUZZ_FOLDER is where it keeps files.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "targets/targets.hpp"

namespace {

const tamis::fuzz::Target& chosen_target() {
  const auto targets = tamis::fuzz::targets();
  const char* const name = std::getenv("TAMIS_FUZZ_TARGET");
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name, &tamis::fuzz::Target::name);
  if (found != targets.end() && std::getenv("TAMIS_FUZZ_FOLDER") != nullptr) return *found;
  std::puts(
      "Set TAMIS_FUZZ_FOLDER to an empty folder and TAMIS_FUZZ_TARGET to a name in fuzz/corpus, or use fuzz/run.");
  std::exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tamis::fuzz::Target& target = chosen_target();
  static const std::string folder = std::getenv("TAMIS_FUZZ_FOLDER");
  tamis::fuzz::accepts(target, {reinterpret_cast<const char*>(data), size}, folder);
  return 0;
}
