// Tries several ways to build codes, and whittles the shortest down. The least number is NP-hard to find.

#include <algorithm>
#include <bit>

#include "audit/convert/demand.hpp"

namespace tamis::audit {
namespace {

constexpr int word_bits = 64;
constexpr std::size_t max_repaired_classes = 160;

int width(const Codes& codes) { return std::popcount(live_bits(codes)); }

/// A bit for each class: always exact, which is why a matrix with no more classes than bits is never refused.
Codes bit_per_class(const Demand& demand) {
  Codes codes(demand.size());
  for (std::size_t a = 0; a < demand.size(); ++a) {
    codes[a].layers = std::uint64_t{1} << a;
    for (std::size_t b = 0; b < demand.size(); ++b) {
      if (demand.at(a, b) == Need::meet) codes[a].mask |= std::uint64_t{1} << b;
    }
  }
  return codes;
}

/// `count` codes, each of which meets every other and not itself. Where one direction is enough they are the binary
/// numbers; otherwise none may contain another, and the most such are the sets of half the bits (Sperner).
Codes team_codes(MaskRule rule, std::size_t count) {
  Codes codes;
  for (int bits = 0; codes.size() < count; ++bits) {
    codes.clear();
    for (std::uint64_t value = 0; value <= low_bits(bits) && codes.size() < count; ++value) {
      if (rule == MaskRule::either || std::popcount(value) == bits / 2)
        codes.push_back({value, ~value & low_bits(bits)});
    }
  }
  return codes;
}

/// The classes as teams: sets joined by pairs that must stay apart, so that any two teams may meet.
struct Teams {
  std::vector<std::vector<std::uint32_t>> members;
  std::vector<std::uint32_t> universal;  ///< may meet everything that meets anything

  explicit Teams(const Demand& demand) {
    const auto either_way = [&](std::size_t a, std::size_t b, Need need) {
      return demand.at(a, b) == need || demand.at(b, a) == need;
    };
    // A class that need meet nothing gets no bits, and joins no team.
    std::vector<bool> waiting(demand.size());
    for (std::size_t a = 0; a < demand.size(); ++a) {
      for (std::size_t b = 0; b < demand.size() && !waiting[a]; ++b) waiting[a] = either_way(a, b, Need::meet);
    }
    for (std::uint32_t first = 0; first < demand.size(); ++first) {
      if (!waiting[first]) continue;
      waiting[first] = false;
      std::vector<std::uint32_t> team{first};
      for (std::size_t next = 0; next < team.size(); ++next) {
        for (std::uint32_t b = first; b < demand.size(); ++b) {
          if (!waiting[b] || !either_way(team[next], b, Need::apart)) continue;
          waiting[b] = false;
          team.push_back(b);
        }
      }
      if (team.size() == 1 && demand.at(first, first) != Need::apart) {
        universal.push_back(first);
      } else {
        members.push_back(std::move(team));
      }
    }
  }
};

/// Some bits tell the teams apart. All teams share the rest for their inner pairs, as meeting across teams is harmless.
std::optional<Codes> by_teams(const Demand& demand) {
  const Teams teams(demand);
  if (teams.members.size() < 2) return std::nullopt;
  const Codes outer = team_codes(demand.rule(), teams.members.size());
  const int shift = width(outer);
  Codes codes(demand.size());
  for (std::size_t t = 0; t < outer.size(); ++t) {
    const std::vector<std::uint32_t>& team = teams.members[t];
    const Codes inner = cover_greedily(demand.restricted_to(team), word_bits - shift);
    for (std::size_t i = 0; i < team.size(); ++i) {
      codes[team[i]] = {outer[t].layers | inner[i].layers << shift, outer[t].mask | inner[i].mask << shift};
    }
  }
  for (const std::uint32_t a : teams.universal) codes[a] = {low_bits(shift), low_bits(shift)};
  return codes;
}

Codes without_bit(const Codes& codes, int bit) { return packed(codes, live_bits(codes) & ~(std::uint64_t{1} << bit)); }

Codes drop_idle_bits(const Demand& demand, Codes codes) {
  codes = packed(codes, live_bits(codes));
  for (int bit = width(codes) - 1; bit >= 0; --bit) {
    if (Codes fewer = without_bit(codes, bit); demand.holds(fewer)) codes = std::move(fewer);
  }
  return codes;
}

/// The bit through which the fewest pairs meet.
int slightest_bit(const Codes& codes) {
  std::pair<std::size_t, int> least{SIZE_MAX, 0};
  for (int bit = 0, bits = width(codes); bit < bits; ++bit) {
    std::size_t viewers = 0, targets = 0;
    for (const Code& code : codes) {
      viewers += code.mask >> bit & 1;
      targets += code.layers >> bit & 1;
    }
    least = std::min(least, {viewers * targets, bit});
  }
  return least.second;
}

std::optional<Codes> search_distinct(const Demand& demand, int max_bits, std::vector<Codes> candidates) {
  // Of equally short codes the first wins, and a bit for each class is the easiest to read.
  if (demand.size() <= word_bits) candidates.insert(candidates.begin(), bit_per_class(demand));
  std::optional<Codes> best;
  const auto consider = [&](const Codes& codes) {
    if (!demand.holds(codes)) return false;
    Codes lean = drop_idle_bits(demand, codes);
    if (!best || width(lean) < width(*best)) best = std::move(lean);
    return true;
  };
  for (const Codes& codes : candidates) consider(codes);
  if (const auto codes = by_teams(demand)) consider(*codes);
  const Codes greedy = cover_greedily(demand, best ? std::min(word_bits, width(*best) + 4) : word_bits);
  consider(greedy);

  if (demand.size() <= max_repaired_classes) {
    if (!best) {
      if (const auto codes = repair(demand, greedy, max_bits)) consider(*codes);
    }
    while (best && width(*best) > 1) {
      const auto fewer = repair(demand, without_bit(*best, slightest_bit(*best)), width(*best) - 1);
      if (!fewer || !consider(*fewer)) break;
    }
  }
  return best && width(*best) <= max_bits ? best : std::nullopt;
}

}  // namespace

std::optional<Codes> search_codes(const Demand& demand, int max_bits, const std::vector<Codes>& seeds) {
  const std::vector<std::uint32_t> twins = demand.twins();
  std::vector<std::uint32_t> distinct, position(demand.size());
  std::vector<Codes> candidates(seeds.size());
  for (std::uint32_t a = 0; a < demand.size(); ++a) {
    position[a] = twins[a] == a ? static_cast<std::uint32_t>(distinct.size()) : position[twins[a]];
    if (twins[a] != a) continue;
    distinct.push_back(a);
    for (std::size_t s = 0; s < seeds.size(); ++s) candidates[s].push_back(seeds[s][a]);
  }
  const auto found = search_distinct(demand.restricted_to(distinct), max_bits, std::move(candidates));
  if (!found) return std::nullopt;
  Codes codes(demand.size());
  for (std::size_t a = 0; a < codes.size(); ++a) codes[a] = (*found)[position[a]];
  return codes;
}

}  // namespace tamis::audit
