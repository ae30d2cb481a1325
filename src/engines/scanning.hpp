#pragma once

// What the readers of line-based formats share.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tamis/audit/setup.hpp"
#include "tamis/io/limits.hpp"

namespace tamis::io {

std::string_view trimmed(std::string_view text);
/// Takes off `text` all up to the first `separator`, which goes too.
std::string_view take_until(std::string_view& text, char separator);
/// A whole decimal number and nothing else, spaces aside.
std::optional<std::int64_t> parse_whole(std::string_view text);
/// 32 bits, written as a signed or an unsigned decimal number. Anything else is an error about `key`.
std::uint32_t parse_bits32(std::string_view text, std::string_view key, const audit::Place& place);
/// Takes off double quotes and undoes backslash escapes, \uXXXX included. Text without quotes stays as it is.
std::string unquoted(std::string_view text);
/// "a, b, c and 4 more"
std::string first_few(std::span<const std::string> names, std::size_t most = 3);
/// `name`, with a number after it where it would not do as one more of a scheme's `layers`.
std::string distinct_layer_name(std::string name, std::span<const std::string> layers);

[[noreturn]] void fail_at(const audit::Place& place, std::string_view cause, ErrorCode code = ErrorCode::invalid_input);
inline void refuse_at(const audit::Place& place, const LimitProblem& problem) {
  if (problem) fail_at(place, *problem, ErrorCode::limit_exceeded);
}

}  // namespace tamis::io
