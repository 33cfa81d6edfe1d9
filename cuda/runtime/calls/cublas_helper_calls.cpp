// cuBLAS's handles, their settings, and its copies of vectors and matrices.
#include "runtime/device/call_table.hpp"
#include "runtime/device/copies.hpp"
#include "runtime/device/cublas_handles.hpp"

namespace wg::runtime {
namespace {

template <cudaMemcpyKind Direction>
void copy_blas_matrix(Device& device, int rows, int columns, int element_bytes, Address from,
                      int from_stride, Address to, int to_stride, Rest rest) {
  if (rows < 0 || columns < 0 || element_bytes <= 0 || from_stride <= 0 || to_stride <= 0) {
    refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE,
                     "A count is negative, or a stride or the element's size is less than 1.");
  }
  if (columns > 1 && std::min(from_stride, to_stride) < rows) {
    refuse_in_cublas(CUBLAS_STATUS_MAPPING_ERROR,
                     "`lda` and `ldb` must each be at least the number of rows.");
  }
  const auto bytes = [&](int count) { return std::uint64_t{1} * count * element_bytes; };
  CopyShape shape{bytes(rows), static_cast<std::uint64_t>(columns)};
  if (from_stride == rows && to_stride == rows) shape = {shape.row_bytes * shape.rows};
  try {
    copy_memory(device, {to, bytes(to_stride)}, {from, bytes(from_stride)}, shape, Direction,
                stream_if_async(rest));
  } catch (CallError& error) {
    error.code = CUBLAS_STATUS_MAPPING_ERROR;
    error.code_name = cublas_status_text(error.code).name;
    throw;
  }
}

template <cudaMemcpyKind Direction>
void copy_blas_vector(Device& device, int count, int element_bytes, Address from, int from_stride,
                      Address to, int to_stride, Rest rest) {
  if (count < 0) refuse_in_cublas(CUBLAS_STATUS_MAPPING_ERROR, "Its count is negative.");
  copy_blas_matrix<Direction>(device, 1, count, element_bytes, from, from_stride, to, to_stride,
                              rest);
}

template <class T, T CublasHandle::* Setting>
void tell_blas_setting(Device& device, Address handle, Pointer<T> value) {
  const T setting = cublas_handle(device, handle).*Setting;
  device.host.write(cublas_pointer(value), setting);
}

}  // namespace

void add_cublas_helper_calls(CallTable& table) {
  using enum CallKind;
  table.add("cublasCreate", Unlisted, [](Device& device, Pointer<Address> handle) {
    const Address made = device.streams.new_handle();
    device.host.write(cublas_pointer(handle), made);
    device.state<CublasHandles>()[made] = {};
  });
  table.add("cublasDestroy", Unlisted, [](Device& device, Address handle) {
    cublas_handle(device, handle);
    device.state<CublasHandles>().erase(handle);
    device.wait_for_all();
  });
  table.add("cublasSetStream", Unlisted, [](Device& device, Address handle, Address stream) {
    cublas_handle(device, handle).stream = stream;
  });
  table.add("cublasSetPointerMode", Unlisted, [](Device& device, Address handle, int mode) {
    CublasHandle& settings = cublas_handle(device, handle);
    if (mode != CUBLAS_POINTER_MODE_HOST && mode != CUBLAS_POINTER_MODE_DEVICE) {
      refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE, "That is no `cublasPointerMode_t`.");
    }
    settings.pointer_mode = mode;
  });
  // A math mode only allows less precision, so the results here are right for each.
  table.add("cublasSetMathMode", Unlisted, [](Device& device, Address handle, int mode) {
    cublas_handle(device, handle).math_mode = mode;
  });
  table.add("cublasGetStream", Unlisted, tell_blas_setting<Address, &CublasHandle::stream>);
  table.add("cublasGetPointerMode", Unlisted, tell_blas_setting<int, &CublasHandle::pointer_mode>);
  table.add("cublasGetMathMode", Unlisted, tell_blas_setting<int, &CublasHandle::math_mode>);

  add_both_forms(table, "cublasSetVector", copy_blas_vector<cudaMemcpyHostToDevice>);
  add_both_forms(table, "cublasGetVector", copy_blas_vector<cudaMemcpyDeviceToHost>);
  add_both_forms(table, "cublasSetMatrix", copy_blas_matrix<cudaMemcpyHostToDevice>);
  add_both_forms(table, "cublasGetMatrix", copy_blas_matrix<cudaMemcpyDeviceToHost>);
}

}  // namespace wg::runtime
