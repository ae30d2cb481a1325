#include "frame/progress.hpp"

#include <fmt/core.h>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tamis::cli {
namespace {

constexpr std::chrono::milliseconds quiet_start(500), between_bars(100), between_notes(10'000);

/// Writes over the terminal's last line, and leaves the cursor at its start.
void redraw_line(const std::string& text, std::size_t width) {
  static_cast<void>(std::fputs(fmt::format("{:<{}}\r", text, width).c_str(), stderr));
}

}  // namespace

Progress::Progress(Call& call, std::uint64_t total_steps)
    : call_(call),
      total_(total_steps),
      on_terminal_(isatty(fileno(stderr)) != 0),
      next_(start_ + (on_terminal_ ? quiet_start : between_notes)) {}

Progress::~Progress() {
  if (shown_width_ > 0) static_cast<void>(std::fprintf(stderr, "%*s\r", static_cast<int>(shown_width_), ""));
}

void Progress::show(std::uint64_t steps_done) {
  if (steps_done == 0 || steps_done % 16 != 0) return;
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + (on_terminal_ ? between_bars : between_notes);

  const double share = std::min(1.0, static_cast<double>(steps_done) / static_cast<double>(total_));
  const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
  std::string text =
      fmt::format("{:.0f}%, step {} of {}, {:.0f} s left", 100 * share, steps_done, total_, seconds_left);
  if (!on_terminal_) {
    call_.note(text);
    return;
  }
  constexpr int cells = 24;
  text = fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(share * cells), '#'), cells, text);
  shown_width_ = std::max(shown_width_, text.size());
  redraw_line(text, shown_width_);
}

}  // namespace tamis::cli
