// cuBLAS's arithmetic on floats and doubles.
#include <fmt/core.h>

#include <cmath>

#include "runtime/device/call_table.hpp"
#include "runtime/device/cublas_handles.hpp"
#include "runtime/device/library_kernel.hpp"
#include "runtime/device/matrix_product.hpp"

namespace wg::runtime {
namespace {

LibraryOperand blas_vector(const char* role, Address address, int count, int stride) {
  return {role, address, 1, count, stride};
}

/// `alpha` or `beta`. One on the host is read at the call, and one on the device by the kernel.
template <class T>
class BlasFactor {
 public:
  BlasFactor(Device& device, const CublasHandle& handle, const char* role, Pointer<T> pointer)
      : place_{role, cublas_pointer(pointer).address} {
    if (handle.pointer_mode == CUBLAS_POINTER_MODE_HOST) value_ = device.host.read(pointer);
  }

  T value(LibraryKernel& kernel) const { return value_ ? *value_ : kernel.read<T>(place_)[0]; }

 private:
  LibraryOperand place_;
  std::optional<T> value_;
};

/// `target = alpha * sums + beta * target`. With a `beta` of 0, the old values are not read.
template <class T, class MakeSums>
void blend_into(LibraryKernel& kernel, const LibraryOperand& target, T alpha, MakeSums make_sums,
                T beta) {
  const std::vector<T> old = beta != 0 ? kernel.read<T>(target) : std::vector<T>();
  kernel.write(target, [&] {
    std::vector<T> values = alpha != 0 ? make_sums() : std::vector<T>(target.rows * target.columns);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = old.empty() ? alpha * values[i] : std::fma(alpha, values[i], beta * old[i]);
    }
    return values;
  });
}

bool is_blas_operation(int operation) {
  return operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C;
}

std::string short_stride_text(const char* name, int stride, int rows) {
  return fmt::format(
      "`{}` is {}, but must be at least {}. cuBLAS keeps a matrix column after column, so this is "
      "its number of rows as it is stored.",
      name, stride, std::max(rows, 1));
}

template <class T>
void blas_gemm(Device& device, Address handle, int a_operation, int b_operation, int m, int n,
               int k, Pointer<T> alpha_at, Address a, int lda, Address b, int ldb,
               Pointer<T> beta_at, Address c, int ldc) {
  const CublasHandle& settings = cublas_handle(device, handle);
  const bool turns_a = a_operation != CUBLAS_OP_N;
  const bool turns_b = b_operation != CUBLAS_OP_N;
  const LibraryOperand left{"A", a, turns_a ? k : m, turns_a ? m : k, lda};
  const LibraryOperand right{"B", b, turns_b ? n : k, turns_b ? k : n, ldb};
  // cuBLAS prints which parameter is wrong, and numbers them as Fortran's BLAS does.
  const auto require = [&](bool holds, int parameter, const std::string& cause) {
    if (holds) return;
    device.host.print(
        fmt::format(" ** On entry to {}GEMM  parameter number {} had an illegal value\n",
                    sizeof(T) == 4 ? 'S' : 'D', parameter));
    refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE, cause);
  };
  const auto require_stride = [&](const char* name, int parameter, int stride, std::int64_t rows) {
    require(stride >= std::max<std::int64_t>(rows, 1), parameter,
            short_stride_text(name, stride, static_cast<int>(rows)));
  };
  require(is_blas_operation(a_operation), 1, "`transa` is no `cublasOperation_t`.");
  require(is_blas_operation(b_operation), 2, "`transb` is no `cublasOperation_t`.");
  require(m >= 0, 3, "`m` is negative.");
  require(n >= 0, 4, "`n` is negative.");
  require(k >= 0, 5, "`k` is negative.");
  require_stride("lda", 8, lda, left.rows);
  require_stride("ldb", 10, ldb, right.rows);
  require_stride("ldc", 13, ldc, m);
  if (m == 0 || n == 0) return;

  const BlasFactor alpha(device, settings, "alpha", alpha_at);
  const BlasFactor beta(device, settings, "beta", beta_at);
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    const auto multiply = [&] {
      const std::vector<T> first = kernel.read<T>(left);
      const std::vector<T> second = kernel.read<T>(right);
      return matrix_product<T>({first, turns_a}, {second, turns_b}, m, n, k, kernel.stop());
    };
    blend_into(kernel, {"C", c, m, n, ldc}, alpha.value(kernel), multiply, beta.value(kernel));
    const Card& card = kernel.card();
    // The cards for data centres have tensor cores for doubles, which are twice as fast.
    const double gain = card.major >= 8 && card.minor == 0 && card.major < 12 ? 2 : 1;
    kernel.count_arithmetic(
        1.0 * m * n * k, sizeof(T) == 4 ? card.rates.float_cycles : card.rates.double_cycles / gain,
        sizeof(T) == 4 ? Limit::Issue : Limit::Doubles);
  });
}

template <class T>
void blas_gemv(Device& device, Address handle, int operation, int m, int n, Pointer<T> alpha_at,
               Address a, int lda, Address x, int incx, Pointer<T> beta_at, Address y, int incy) {
  const CublasHandle& settings = cublas_handle(device, handle);
  if (!is_blas_operation(operation))
    refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE, "`trans` is no `cublasOperation_t`.");
  if (m <= 0 || n <= 0) return;
  if (lda < m) refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE, short_stride_text("lda", lda, m));
  const BlasFactor alpha(device, settings, "alpha", alpha_at);
  const BlasFactor beta(device, settings, "beta", beta_at);
  const bool turns = operation != CUBLAS_OP_N;
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    const auto multiply = [&] {
      const std::vector<T> matrix = kernel.read<T>({"A", a, m, n, lda});
      const std::vector<T> factors = kernel.read<T>(blas_vector("x", x, turns ? m : n, incx));
      // A card adds in a tree, whose error is small. So is that of a sum in doubles.
      std::vector<double> sums(turns ? n : m);
      for (std::size_t j = 0, at = 0; at < matrix.size(); ++j) {
        for (int i = 0; i < m; ++i, ++at)
          sums[turns ? j : i] += double{matrix[at]} * factors[turns ? i : j];
      }
      return std::vector<T>(sums.begin(), sums.end());
    };
    blend_into(kernel, blas_vector("y", y, turns ? n : m, incy), alpha.value(kernel), multiply,
               beta.value(kernel));
  });
}

template <class T>
void blas_axpy(Device& device, Address handle, int n, Pointer<T> alpha_at, Address x, int incx,
               Address y, int incy) {
  const CublasHandle& settings = cublas_handle(device, handle);
  if (n <= 0) return;
  const BlasFactor alpha(device, settings, "alpha", alpha_at);
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    const auto read_x = [&] { return kernel.read<T>(blas_vector("x", x, n, incx)); };
    blend_into(kernel, blas_vector("y", y, n, incy), alpha.value(kernel), read_x, T{1});
  });
}

template <class T>
void blas_scal(Device& device, Address handle, int n, Pointer<T> alpha_at, Address x, int incx) {
  const CublasHandle& settings = cublas_handle(device, handle);
  if (n <= 0 || incx <= 0) return;
  const BlasFactor alpha(device, settings, "alpha", alpha_at);
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    const LibraryOperand target = blas_vector("x", x, n, incx);
    blend_into(kernel, target, alpha.value(kernel), [&] { return kernel.read<T>(target); }, T{0});
  });
}

template <class T>
void blas_copy(Device& device, Address handle, int n, Address x, int incx, Address y, int incy) {
  const CublasHandle& settings = cublas_handle(device, handle);
  if (n <= 0) return;
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    kernel.write(blas_vector("y", y, n, incy),
                 [&] { return kernel.read<T>(blas_vector("x", x, n, incx)); });
  });
}

/// For a call whose result is one number. Where that goes to the host, the host waits for it.
template <class T, class Compute>
void reduce_to(Device& device, Address handle, Pointer<T> result, Compute compute) {
  const CublasHandle& settings = cublas_handle(device, handle);
  cublas_pointer(result);
  const bool is_on_host = settings.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  Stream& stream = device.stream(settings.stream);
  if (is_on_host) device.graphs.forbid_waiting(&stream);
  const auto value = std::make_shared<T>();
  LibraryKernel::launch(device, settings.stream, [=](LibraryKernel& kernel) {
    *value = static_cast<T>(compute(kernel));
    if (!is_on_host) kernel.write({"result", result.address}, [&] { return std::vector{*value}; });
  });
  if (!is_on_host) return;
  device.wait_for(stream.end);
  device.host.write(result, *value);
}

template <class T>
void blas_dot(Device& device, Address handle, int n, Address x, int incx, Address y, int incy,
              Pointer<T> result) {
  reduce_to(device, handle, result, [=](LibraryKernel& kernel) {
    const std::vector<T> first = kernel.read<T>(blas_vector("x", x, std::max(n, 0), incx));
    const std::vector<T> second = kernel.read<T>(blas_vector("y", y, std::max(n, 0), incy));
    long double sum = 0;
    for (std::size_t i = 0; i < first.size(); ++i) sum += double{first[i]} * second[i];
    return sum;
  });
}

template <class T>
void blas_nrm2(Device& device, Address handle, int n, Address x, int incx, Pointer<T> result) {
  reduce_to(device, handle, result, [=](LibraryKernel& kernel) {
    long double sum = 0;
    for (const long double value :
         kernel.read<T>(blas_vector("x", x, incx > 0 ? std::max(n, 0) : 0, incx))) {
      sum += value * value;
    }
    return std::sqrt(sum);
  });
}

template <class T>
void add_blas_arithmetic(CallTable& table, const std::string& start) {
  const auto add = [&](const char* name, auto handler) {
    table.add((start + name).c_str(), CallKind::Listed, handler);
  };
  add("gemm", blas_gemm<T>);
  add("gemv", blas_gemv<T>);
  add("axpy", blas_axpy<T>);
  add("scal", blas_scal<T>);
  add("copy", blas_copy<T>);
  add("dot", blas_dot<T>);
  add("nrm2", blas_nrm2<T>);
}

}  // namespace

void add_cublas_arithmetic_calls(CallTable& table) {
  add_blas_arithmetic<float>(table, "cublasS");
  add_blas_arithmetic<double>(table, "cublasD");
}

}  // namespace wg::runtime
