#include "runtime/device/matrix_product.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "emulator/processor.hpp"

namespace wg::runtime {
namespace {

// The sums of one tile stay in the processor's registers.
template <class T>
constexpr std::size_t product_tile_rows = 64 / sizeof(T);
constexpr std::size_t product_tile_columns = 4;

template <class T>
using ProductTile = std::array<std::array<T, product_tile_rows<T>>, product_tile_columns>;

/// Lays `width` lines from line `first` side by side, for each step along them in turn.
template <class T>
void pack_lines(std::span<const T> values, bool lines_are_contiguous, std::size_t lines,
                std::size_t depth, std::size_t first, std::size_t width, T* to) {
  for (std::size_t step = 0; step < depth; ++step) {
    for (std::size_t line = first; line < first + width; ++line) {
      *to++ = line >= lines
                  ? 0
                  : values[lines_are_contiguous ? line * depth + step : step * lines + line];
    }
  }
}

template <class T>
[[gnu::always_inline]] inline ProductTile<T> multiply_packed(const T* a, const T* b,
                                                             std::size_t depth) {
  ProductTile<T> sums{};
  for (std::size_t step = 0; step < depth;
       ++step, a += product_tile_rows<T>, b += product_tile_columns) {
#pragma GCC unroll 4
    for (std::size_t j = 0; j < product_tile_columns; ++j) {
#pragma omp simd
      for (std::size_t i = 0; i < product_tile_rows<T>; ++i)
        sums[j][i] = std::fma(a[i], b[j], sums[j][i]);
    }
  }
  return sums;
}

template <class T>
WG_FOR_AVX2 ProductTile<T> multiply_packed_avx2(const T* a, const T* b, std::size_t depth) {
  return multiply_packed(a, b, depth);
}

}  // namespace

template <class T>
std::vector<T> matrix_product(MatrixFactor<T> a, MatrixFactor<T> b, std::size_t m, std::size_t n,
                              std::size_t k, const std::stop_token& stop) {
  constexpr std::size_t rows = product_tile_rows<T>;
  constexpr std::size_t columns = product_tile_columns;
  std::vector<T> packed_b((n + columns) * k);
  for (std::size_t j = 0; j < n; j += columns) {
    pack_lines(b.values, !b.is_transposed, n, k, j, columns, packed_b.data() + j * k);
  }
  std::vector<T> product(m * n);
#pragma omp parallel for if (m * n > 4096)
  for (std::size_t i = 0; i < m; i += rows) {
    std::vector<T> packed_a(rows * k);
    pack_lines(a.values, a.is_transposed, m, k, i, rows, packed_a.data());
    for (std::size_t j = 0; j < n && !stop.stop_requested(); j += columns) {
      const T* part = packed_b.data() + j * k;
      const ProductTile<T> tile = emu::uses_avx2() ? multiply_packed_avx2(packed_a.data(), part, k)
                                                   : multiply_packed(packed_a.data(), part, k);
      for (std::size_t column = 0; column < std::min(columns, n - j); ++column) {
        std::copy_n(tile[column].begin(), std::min(rows, m - i), &product[(j + column) * m + i]);
      }
    }
  }
  return product;
}

template std::vector<float> matrix_product(MatrixFactor<float>, MatrixFactor<float>, std::size_t,
                                           std::size_t, std::size_t, const std::stop_token&);
template std::vector<double> matrix_product(MatrixFactor<double>, MatrixFactor<double>, std::size_t,
                                            std::size_t, std::size_t, const std::stop_token&);

}  // namespace wg::runtime
