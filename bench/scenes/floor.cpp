#include "scenes/floor.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace tamis::bench {
namespace {

// memchr and memset, because the C library picks the widest instructions that the CPU has.
class Floor : public Subject {
 public:
  Floor(std::size_t bytes_in, std::size_t bytes_out) : input_(bytes_in), output_(bytes_out) {}

  void prepare() override {
    std::fill(input_.begin(), input_.end(), 0);
    last_byte_ = static_cast<unsigned char>(last_byte_ % 255 + 1);
    input_.back() = last_byte_;
  }
  void step() override {
    const auto* last = static_cast<const unsigned char*>(std::memchr(input_.data(), last_byte_, input_.size()));
    bytes_read_ = static_cast<std::size_t>(last - input_.data()) + 1;
    std::memset(output_.data(), *last, output_.size());
  }
  Problem verify() override {
    if (bytes_read_ != input_.size() || output_.back() != last_byte_) return "not every byte was moved";
    return {};
  }
  Counters counters() override { return {{"traffic", static_cast<double>(input_.size() + output_.size())}}; }

 private:
  std::vector<unsigned char> input_, output_;
  unsigned char last_byte_ = 0;
  std::size_t bytes_read_ = 0;
};

}  // namespace

std::unique_ptr<Subject> bandwidth_floor(std::size_t bytes_in, std::size_t bytes_out) {
  return std::make_unique<Floor>(bytes_in, bytes_out);
}

}  // namespace tamis::bench
