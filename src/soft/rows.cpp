#include "tamis/soft/rows.hpp"

#include <fmt/core.h>

#include <numeric>

#include "tamis/core/error.hpp"

namespace tamis::soft {

std::vector<std::int64_t> RowMoves::sources() const {
  std::vector<std::int64_t> rows(rows_before);
  std::iota(rows.begin(), rows.end(), 0);
  apply(rows, std::int64_t{-1});
  return rows;
}

void RowMoves::check_size(std::size_t rows) const {
  if (rows != rows_before)
    fail(fmt::format("the array has {} rows, but there were {} before the edit", rows, rows_before));
}

}  // namespace tamis::soft
