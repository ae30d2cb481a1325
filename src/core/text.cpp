#include "tamis/core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace tamis {
namespace {

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Levenshtein's distance, whatever the letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char p, char q) { return lower(p) == lower(q); });
}

std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t longest_compared = 256;  // the distance costs the product of the lengths
  word = word.substr(0, longest_compared);
  std::optional<std::string_view> nearest;
  std::size_t least = word.size() / 2 + 2;
  for (const std::string_view candidate : known) {
    const std::size_t distance = edit_distance(word, candidate.substr(0, longest_compared));
    if (distance < least && distance < std::max(word.size(), candidate.size())) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string unknown_word_message(std::string_view what, std::string_view word,
                                 std::span<const std::string_view> known) {
  constexpr std::size_t most_listed = 24;
  std::string message = fmt::format("unknown {} '{}'", what, word);
  if (known.empty()) return message;
  const auto nearest = nearest_word(word, known);
  message += nearest ? fmt::format("; did you mean '{}'? Known: ", *nearest) : ". Known: ";
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) {
    if (i > 0) message += ", ";
    message += known[i];
  }
  if (known.size() > most_listed) message += fmt::format(" and {} more", known.size() - most_listed);
  return message;
}

}  // namespace tamis
