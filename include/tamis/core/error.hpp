#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tamis {

/// The one exception that Tamis throws. It means bad input, and the object that refused it is unchanged.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why an input would be refused, or nothing. The `check` functions return it, for programs without exceptions.
using Problem = std::optional<std::string>;

/// Throws `Error`. It is out of line so that the public headers compile without exceptions.
[[noreturn]] void fail(const std::string& message);

/// Throws "<place>: <problem>" where there is a problem.
void refuse(const Problem& problem, std::string_view place = {});

}  // namespace tamis
