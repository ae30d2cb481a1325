#include <algorithm>
#include <map>
#include <tuple>

#include "tamis/audit/setup.hpp"

namespace tamis::audit {
namespace {

using Groups = std::vector<std::vector<std::uint32_t>>;

constexpr std::size_t max_compared_rows = 4096;

/// The entries that a rule treats otherwise than their equals: those that share a body or are in a listed pair.
std::vector<bool> singled_out(const Sieve& sieve) {
  std::vector<bool> result(sieve.size());
  std::map<std::uint32_t, std::uint32_t> body_uses;
  for (const Sieve::Member& member : sieve.members()) {
    if (member.body != Sieve::none) ++body_uses[member.body];
  }
  for (const auto& entry : sieve.include_entries()) result[entry.first] = true;
  for (const auto& [a, b] : sieve.excludes()) {
    for (const Party party : {a, b}) {
      if (party.is_body) {
        ++body_uses[party.id];
      } else {
        result[party.id] = true;
      }
    }
  }
  for (std::uint32_t i = 0; i < sieve.size(); ++i) {
    const std::uint32_t body = sieve.members()[i].body;
    if (body != Sieve::none && body_uses[body] > 1) result[i] = true;
  }
  return result;
}

Groups group_equal_traits(const Setup& setup) {
  const std::vector<bool> alone = singled_out(setup.sieve());
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool, std::uint8_t, std::uint8_t>, std::size_t> known;
  Groups groups;
  for (std::uint32_t i = 0; i < setup.size(); ++i) {
    const Sieve::Member& member = setup.sieve().members()[i];
    const Entry& entry = setup.entries()[i];
    const std::tuple key{member.class_id, member.env, member.enabled, entry.sort, entry.notices};
    const std::size_t group = alone[i] ? groups.size() : known.try_emplace(key, groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(i);
  }
  return groups;
}

}  // namespace

Groups fold(const Setup& setup) {
  Groups equals = group_equal_traits(setup);
  if (equals.size() > max_compared_rows) return equals;

  // A byte a partner: the row's response in the low bits, the column's above them.
  std::vector<std::string> lines(equals.size(), std::string(equals.size(), '\0'));
  for (std::size_t i = 0; i < equals.size(); ++i) {
    for (std::size_t j = 0; j < equals.size(); ++j) {
      const int response = static_cast<int>(setup.decide(equals[i].front(), equals[j].front()).response);
      lines[i][j] = static_cast<char>(lines[i][j] | response);
      lines[j][i] = static_cast<char>(lines[j][i] | response << 2);
    }
  }
  std::map<std::string_view, std::size_t> known;
  Groups groups;
  for (std::size_t i = 0; i < equals.size(); ++i) {
    const std::size_t group = known.try_emplace(lines[i], groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].insert(groups[group].end(), equals[i].begin(), equals[i].end());
  }
  for (std::vector<std::uint32_t>& group : groups) std::ranges::sort(group);
  return groups;
}

}  // namespace tamis::audit
