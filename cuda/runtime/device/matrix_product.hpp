#pragma once

#include <span>
#include <stop_token>
#include <vector>

namespace wg::runtime {

/// A matrix as a factor: column after column with no gaps, or row after row if `is_transposed`.
template <class T>
struct MatrixFactor {
  std::span<const T> values;
  bool is_transposed = false;
};

/// A B, column after column, where A has `m` rows and `k` columns, and B has `n` columns. Like a
/// plain kernel, and like cuBLAS as a rule, it adds the terms in order with fused multiply-adds.
template <class T>
std::vector<T> matrix_product(MatrixFactor<T> a, MatrixFactor<T> b, std::size_t m, std::size_t n,
                              std::size_t k, const std::stop_token& stop);

}  // namespace wg::runtime
