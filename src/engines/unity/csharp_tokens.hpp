#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tamis::io::unity {

struct Token {
  std::string_view text;
  std::uint32_t line;
};

/// The words and single signs of C#, without comments, literal text and directives. They refer to `code`.
/// Unlike `godot::Tokens`, it needs no brackets that pair up, which the branches of an `#if` may leave open.
std::vector<Token> csharp_tokens(std::string_view code);

}  // namespace tamis::io::unity
