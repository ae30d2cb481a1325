#pragma once

#include <string>
#include <vector>

namespace tamis::io {
class Output;
}

namespace tamis::cli {

/// Runs the `tamis` program on stdout and stderr, and returns its exit status. `words` lacks the program's name.
int run(const std::vector<std::string>& words);

/// The same on any outputs.
int run(const std::vector<std::string>& words, io::Output& out, io::Output& err, bool colour = false);

}  // namespace tamis::cli
